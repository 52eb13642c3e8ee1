import { SetupError } from "../../domain/errors.ts";
import { errorText, truncate } from "../../domain/text.ts";
import {
  HEADER_ROWS,
  type HeaderScore,
  MAX_NAME_LENGTH,
  MAX_ROW_LENGTH,
  ROW_TOO_LONG,
  type Row,
  type Sheet,
} from "./sheet.ts";
import { openArchive } from "./xlsx/archive.ts";
import { type Book, readBook } from "./xlsx/book.ts";
import { filledRows } from "./xlsx/filled-rows.ts";

// The libraries that read whole workbooks fill in every empty cell, so that one stray cell far to the right takes
// gigabytes. Here libraries unpack the file, parse its XML and know its formats, and only filled cells are kept.

/** Every cell may point to the same long text, so a small workbook can stand for terabytes. */
const MAX_CHARACTERS = 500_000_000;
/** A list with no header has its meaning in these. */
const FIRST_COLUMNS = [0, 1, 2];

interface Survey {
  name: string;
  part: string;
  score: number;
  /** The columns that can have a header. A cell in any other is a stray. */
  columns: number[];
}

function unreadable(error: unknown): never {
  if (error instanceof SetupError) throw error;
  throw new SetupError(`Cannot read the file as an xlsx workbook: ${errorText(error)}. Save it as CSV.`);
}

async function survey(book: Book, sheet: Book["sheets"][number], score: HeaderScore): Promise<Survey> {
  const columns = new Set(FIRST_COLUMNS);
  let best = 0;
  let seen = 0;
  for await (const { cells } of filledRows(book, sheet.part)) {
    for (const column of cells.keys()) columns.add(column);
    best = Math.max(best, score([...cells.values()].filter((cell) => cell.length <= MAX_NAME_LENGTH)));
    if (++seen === HEADER_ROWS) break;
  }
  return { ...sheet, score: best, columns: [...columns].sort((a, b) => a - b) };
}

async function* rowsOf(book: Book, { part, columns }: Survey): AsyncGenerator<Row> {
  let nextLine = 1;
  let characters = 0;
  try {
    for await (const { line, cells: filled } of filledRows(book, part)) {
      // One empty row stands for a gap of any size.
      if (line > nextLine) yield { line: nextLine, cells: [] };
      nextLine = line + 1;
      const cells = columns.map((column) => filled.get(column) ?? "");
      const length = cells.reduce((sum, cell) => sum + cell.length, 0);
      if (length > MAX_ROW_LENGTH) throw new SetupError(`Row ${line} ${ROW_TOO_LONG}.`);
      characters += length + cells.length;
      if (characters > MAX_CHARACTERS)
        throw new Error(`its cells hold more than the limit of ${MAX_CHARACTERS / 1e6} million characters`);
      yield { line, cells };
    }
  } catch (error) {
    unreadable(error);
  }
}

/** The sheet that is named, or else the one with the best header. */
export async function workbookSheet(
  path: string,
  size: number,
  score: HeaderScore,
  wanted?: string,
): Promise<Sheet> {
  const book = await openArchive(path, size).then(readBook).catch(unreadable);
  const candidates: Survey[] = [];
  for (const sheet of book.sheets)
    if (wanted === undefined || sheet.name.toLowerCase() === wanted.toLowerCase())
      candidates.push(await survey(book, sheet, score).catch(unreadable));
  const [chosen, rival] = candidates.sort((a, b) => b.score - a.score);
  if (!chosen || rival?.score === chosen.score) {
    const names = book.sheets.map(({ name }) => `"${name}"`).join(", ");
    throw new SetupError(`Choose a sheet with --sheet: ${truncate(names, 2000)}.`);
  }
  return {
    rows: () => rowsOf(book, chosen),
    assumptions: rival && !wanted ? [`Only the sheet "${chosen.name}" is read. --sheet changes that.`] : [],
  };
}
