export interface Row {
  /** Where the row starts in the file, from 1. */
  line: number;
  cells: string[];
  /** Why it could not be split into cells. */
  problem?: string;
}

export type Progress = (done: number, total: number, unit: string) => void;

/** A table in any format. It can be read more than once. */
export interface Sheet {
  rows(onProgress?: Progress): AsyncIterable<Row>;
  /** What was assumed in order to read it. */
  assumptions: string[];
  /** It was read as Windows-1252 for want of anything better, which its cells may yet prove wrong. */
  isEncodingAssumed?: boolean;
}

/** How many of these cells name a column that is looked for. */
export type HeaderScore = (cells: string[]) => number;

export const MAX_ROW_LENGTH = 1_000_000;
export const ROW_TOO_LONG = "is longer than the limit of 1 MB for a row";

/** As many as a spreadsheet has. */
export const MAX_COLUMNS = 16_384;
/** Of a column's name, and of any other short value. */
export const MAX_NAME_LENGTH = 254;

/** The header is looked for in this many rows. */
export const HEADER_ROWS = 50;
