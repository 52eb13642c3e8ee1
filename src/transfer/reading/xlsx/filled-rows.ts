import { SECOND_MS } from "../../../infra/time.ts";
import { MAX_COLUMNS } from "../sheet.ts";
import { addRun, type Book, isTextRun, unescaped } from "./book.ts";

const DAY_SECONDS = 86_400;
const DAYS_TO_1970 = { from1900: 25_569, from1904: 24_107 };
const LAST_DAY = 2_958_465;

/** A row that holds something, and only the cells that do, by column from 0. */
export interface FilledRow {
  line: number;
  cells: Map<number, string>;
}

/** A workbook's times have no zone, and are fractions of a day that can fall just short of the second. */
function dateText(days: number, { countsFrom1904 }: Book): string {
  // As the spreadsheet shows it.
  if (days < 0 || days > LAST_DAY) return "########";
  const seconds = Math.round((days - DAYS_TO_1970[countsFrom1904 ? "from1904" : "from1900"]) * DAY_SECONDS);
  return new Date(seconds * SECOND_MS).toISOString().slice(0, 19);
}

function cellText(value: string, { t: type = "n", s: style }: Record<string, string>, book: Book): string {
  if (value === "") return "";
  if (type === "b") return String(value === "1" || value === "true");
  const number = Number(value);
  if (type === "s") {
    const text = book.strings[number];
    if (text === undefined) throw new Error("a cell points to text that is missing");
    return text;
  }
  if (type !== "n" || Number.isNaN(number)) return unescaped(value);
  if (book.dateStyles[Number(style)]) return dateText(number, book);
  // Past 15 digits a spreadsheet has rounded the number, which must not pass for an id.
  return number >= 1e15 ? number.toExponential() : String(number);
}

/** "A7" is in column 0, and "AA7" in column 26. */
function columnOf(address: string | undefined): number | undefined {
  const letters = address?.toUpperCase().match(/^[A-Z]{1,4}/)?.[0];
  if (!letters) return undefined;
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

/** Reads a sheet as it unpacks. Empty cells and rows cost nothing, so a stray cell in a far corner does not either. */
export async function* filledRows(book: Book, part: string): AsyncGenerator<FilledRow> {
  const finished: FilledRow[] = [];
  let row: FilledRow = { line: 0, cells: new Map() };
  let cell = { column: -1, attributes: {} as Record<string, string>, runs: [] as string[] };
  const pieces = book.archive.stream(part, {
    open(name, attributes, parent) {
      // Rows and cells that give no address follow the one before.
      if (name === "row" && parent === "sheetData") {
        const stated = /^\d{1,8}$/.test(attributes.r ?? "") ? Number(attributes.r) : 0;
        row = { line: Math.max(stated, row.line + 1), cells: new Map() };
        cell.column = -1;
      }
      if (name === "c" && parent === "row") {
        cell = { column: columnOf(attributes.r) ?? cell.column + 1, attributes, runs: [] };
        if (cell.column >= MAX_COLUMNS)
          throw new Error(`row ${row.line} has more than ${MAX_COLUMNS} columns`);
      }
    },
    close(name, text, parent) {
      if (cell.attributes.t === "inlineStr" ? isTextRun(name, parent) : name === "v") addRun(cell.runs, text);
      if (name === "c" && parent === "row") {
        const value = cellText(cell.runs.join(""), cell.attributes, book);
        if (value) row.cells.set(cell.column, value);
      }
      if (name === "row" && parent === "sheetData" && row.cells.size > 0) finished.push(row);
    },
  });
  for await (const _ of pieces) yield* finished.splice(0);
}
