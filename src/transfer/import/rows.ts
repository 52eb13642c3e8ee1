import { plural } from "../../domain/text.ts";
import type { RecordKind } from "../own-columns.ts";
import type { Row } from "../reading/sheet.ts";
import { Cells, type Layout, type Note } from "./cells.ts";
import { VALUES_OF, type Values } from "./values.ts";

const TOTAL = /^(?:grand |sub)?totals?\s*(?:$|[:(]|\d)/i;
const REMARK =
  /^(?:#\s|©|copyright\b|confidential\b|(?:report )?(?:generated|exported|printed)\b|end of\b|page \d|\d+ (?:rows|records)\b)/i;
const RULE = /^[-=_*+:`\s]+$/;

/** Either the row's values and its warnings, or the one note that says why it is left out. */
export interface ReadRow {
  values?: Values;
  notes: Note[];
}

export function isFooter({ cells }: Row, filled: string[], header: Row, followsGap: boolean): boolean {
  const first = filled[0]?.trim() ?? "";
  if (filled.every((cell) => RULE.test(cell))) return true;
  // Total is a company's name too, but then its row holds more than figures.
  if (TOTAL.test(first)) return filled.slice(1).every((cell) => !/\p{L}/u.test(cell));
  if (filled.length <= 2 && REMARK.test(first) && !filled.join().includes("@")) return true;
  if (cells.every((cell, position) => !cell.trim() || header.cells[position] === "")) return true;
  const isAlone = filled.length === 1 && filled[0] === cells[0] && !first.includes("@");
  return isAlone && followsGap && header.cells.filter(Boolean).length > 1;
}

/** With a cell too many or too few, values may be under the wrong column or cut short. */
export function misfit({ cells }: Row, header: Row, needed: number): string | undefined {
  const isMisfit = cells.length < needed || cells.slice(header.cells.length).some((cell) => cell.trim());
  return isMisfit
    ? `it has ${plural(cells.length, "cell")}, and the header has ${header.cells.length}`
    : undefined;
}

/** Returns a function to call with each row in turn. It gives null for the title, the header and empty rows. */
export function rowReader(kind: RecordKind, layout: Layout): (row: Row) => ReadRow | null {
  const { header } = layout;
  const needed = Math.max(...header.positions.values()) + 1;
  let followsGap = false;
  return (row) => {
    const { line } = row;
    if (line <= header.line) return null;
    if (row.problem) return { notes: [{ line, kind: "refused", reason: row.problem }] };
    const filled = row.cells.filter((cell) => cell.trim());
    followsGap = filled.length === 0 || (!header.isOwn && isFooter(row, filled, header, followsGap));
    if (filled.length === 0) return null;
    if (followsGap) return { notes: [{ line, kind: "skipped", reason: "it is a footer or a remark" }] };
    if (header.cells.every((name, position) => name === row.cells[position]))
      return { notes: [{ line, kind: "skipped", reason: "it repeats the header" }] };
    const reason = misfit(row, header, needed);
    if (reason) return { notes: [{ line, kind: "refused", reason }] };
    const cells = new Cells(layout, row);
    const values = VALUES_OF[kind](cells);
    const verdict = cells.notes.find((note) => note.kind !== "warning");
    return verdict ? { notes: [verdict] } : { values, notes: cells.notes };
  };
}
