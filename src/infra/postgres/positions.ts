// One order for the rows of several tables, so that they can be paged together.

/** Rows are ordered by their time, then by a letter that stands for their table, and then by their id. */
export interface Position {
  /** Postgres keeps microseconds, which a Date does not. */
  micros: number;
  letter: string;
  id: number;
}

export const THE_END: Position = { micros: Number.MAX_SAFE_INTEGER, letter: "z", id: 0 };

function microsOf(time: string): string {
  return `(extract(epoch from ${time}) * 1000000)::bigint`;
}

/** In SQL: a row's position, as a column. */
export function positionColumn(time: string, letter: string, id: string): string {
  return `json_build_object('micros', ${microsOf(time)}, 'letter', '${letter}', 'id', ${id}) as position`;
}

/** In SQL, to end a `where`: the latest rows before the position in $1, $2 and $3. $4 is their number. */
export function latestBefore(time: string, letter: string, id: string): string {
  return `(${microsOf(time)}, '${letter}', ${id}) < ($1::bigint, $2::text, $3::bigint) order by ${time} desc, ${id} desc limit $4`;
}

export interface Slice {
  before: Position;
  count: number;
}

/** $1 to $4 of `latestBefore`. */
export function sliceValues({ before, count }: Slice): unknown[] {
  return [before.micros, before.letter, before.id, count];
}

export function byPosition(a: Position, b: Position): number {
  return a.micros - b.micros || a.letter.localeCompare(b.letter) || a.id - b.id;
}

export function timeOf({ micros }: Position): Date {
  return new Date(Math.floor(micros / 1000));
}

export function positionText({ micros, letter, id }: Position): string {
  return `${micros}${letter}${id}`;
}

/** Null for text that `positionText` did not write. */
export function readPosition(text: string): Position | null {
  const [, micros, letter, id] = /^(-?\d{1,18})([a-z])(\d{1,15})$/.exec(text) ?? [];
  return letter ? { micros: Number(micros), letter, id: Number(id) } : null;
}
