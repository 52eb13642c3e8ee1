import { readFile } from "node:fs/promises";
import { unzipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import { SetupError } from "../../../domain/errors.ts";
import { errorText } from "../../../domain/text.ts";
import { SECOND_MS } from "../../../infra/time.ts";
import {
  HEADER_ROWS,
  type HeaderScore,
  MAX_ROW_LENGTH,
  ROW_TOO_LONG,
  type Row,
  type Sheet,
} from "./sheet.ts";

// A workbook is read whole, since its text is in one table that every cell points into.
const MAX_MB = 20;
const MAX_UNPACKED_MB = 100;

function cellText(value: unknown): string {
  // A workbook's times have no zone, and are fractions of a day that can fall just short of the second.
  if (value instanceof Date)
    return new Date(Math.round(value.getTime() / SECOND_MS) * SECOND_MS).toJSON()?.slice(0, 19) ?? "";
  // Past 15 digits a spreadsheet has rounded the number, which must not pass for an id.
  if (typeof value === "number" && value >= 1e15) return value.toExponential();
  return String(value ?? "");
}

function unpackedSize(bytes: Buffer): number {
  let size = 0;
  unzipSync(bytes, {
    filter({ originalSize }) {
      size += originalSize;
      return false;
    },
  });
  return size;
}

async function readSheets(path: string, size: number): Promise<{ name: string; rows: Row[] }[]> {
  const bytes = size <= MAX_MB * 1e6 && (await readFile(path));
  try {
    if (!bytes || unpackedSize(bytes) > MAX_UNPACKED_MB * 1e6)
      throw new Error(`it is past the limit of ${MAX_MB} MB, or ${MAX_UNPACKED_MB} MB unpacked`);
    return (await readWorkbook(bytes, { trim: false })).map(({ sheet, data }) => ({
      name: sheet,
      rows: data.map((cells, index) => ({ line: index + 1, cells: cells.map(cellText) })),
    }));
  } catch (error) {
    throw new SetupError(`Cannot read the file as an xlsx workbook: ${errorText(error)}. Save it as CSV.`);
  }
}

/** The sheet that is named, or else the one with the best header. */
export async function workbookSheet(
  path: string,
  size: number,
  score: HeaderScore,
  wanted?: string,
): Promise<Sheet> {
  const sheets = await readSheets(path, size);
  const scores = sheets.map(({ rows }) =>
    Math.max(0, ...rows.slice(0, HEADER_ROWS).map(({ cells }) => score(cells))),
  );
  const best = Math.max(...scores);
  const [chosen, rival] = sheets.filter(({ name }, index) =>
    wanted === undefined ? scores[index] === best : name.toLowerCase() === wanted.toLowerCase(),
  );
  if (!chosen || rival)
    throw new SetupError(`Choose a sheet with --sheet: ${sheets.map(({ name }) => `"${name}"`).join(", ")}.`);
  const long = chosen.rows.find(({ cells }) => cells.join("").length > MAX_ROW_LENGTH);
  if (long) throw new SetupError(`Row ${long.line} ${ROW_TOO_LONG}.`);
  return {
    rows: () => chosen.rows,
    assumptions:
      sheets.length > 1 && !wanted ? [`Only the sheet "${chosen.name}" is read. --sheet changes that.`] : [],
  };
}
