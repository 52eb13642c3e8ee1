import { stringify } from "csv-stringify/sync";
import { guardFormula } from "../../src/domain/formulas.ts";
import type { StoredFile } from "../../src/domain/message.ts";
import { type ReplyPart, say } from "../../src/domain/reply.ts";
import { truncate } from "../../src/domain/text.ts";
import { cellText } from "./cells.ts";
import type { Result } from "./state.ts";

const ROWS_SHOWN = 50;
const COLUMNS_SHOWN = 8;
const CELL_LENGTH = 60;

function isTooBigToShow({ data, columns }: Result): boolean {
  return data.length > ROWS_SHOWN || columns.length > COLUMNS_SHOWN;
}

export function tableOf(result: Result): ReplyPart {
  const { title, data, truncated } = result;
  if (data.length === 0) return say(`${title}: no rows.`);
  const columns = result.columns.slice(0, COLUMNS_SHOWN);
  const rows = data
    .slice(0, ROWS_SHOWN)
    .map((row) => columns.map((name) => truncate(cellText(row[name]), CELL_LENGTH)));
  const note = truncated
    ? `The first ${rows.length} rows are shown, and the file has the first ${data.length}. More exist.`
    : `This shows ${rows.length} of ${data.length} rows and ${columns.length} of ${result.columns.length} columns. The file has them all.`;
  return { type: "table", title, columns, rows, ...((truncated || isTooBigToShow(result)) && { note }) };
}

export function sqlOf({ sql }: Result): ReplyPart {
  // Longer than any run of backticks inside, so that nothing can end the block early.
  const fence = "`".repeat(Math.max(2, ...(sql.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return { type: "markdown", text: `${fence}\n${sql.trim()}\n${fence}` };
}

/** Null for a result that is shown whole. */
export function csvOf(result: Result, index: number): StoredFile | null {
  if (!isTooBigToShow(result)) return null;
  const { columns, data } = result;
  const csv = stringify([columns, ...data.map((row) => columns.map((name) => row[name]))], {
    bom: true,
    cast: { string: guardFormula, boolean: String },
  });
  return { name: `result-${index + 1}.csv`, mimeType: "text/csv", bytes: Buffer.from(csv) };
}
