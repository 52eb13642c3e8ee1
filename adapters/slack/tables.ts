import type { types } from "@slack/bolt";
import { SLACK_LIMITS } from "./limits.ts";

/** A cell's text, in pieces. A piece with a `url` is a link. */
export type Cell = { text: string; url?: string }[];

const NUMBER = /^[-+−]?[$€£]?\d[\d,. ]*%?$/;

function textOf(cell: Cell): string {
  return cell.map(({ text }) => text).join("");
}

function toCell(cell: Cell, isHeader: boolean): types.RichTextBlock | types.RawTextElement {
  const text = textOf(cell);
  // Slack refuses an empty cell.
  if (!text.trim()) return { type: "raw_text", text: " " };
  // Rich text is known to show Slack's control characters as they are. Raw text is much shorter to send.
  if (!isHeader && !/[<>&]/.test(text) && !cell.some(({ url }) => url)) return { type: "raw_text", text };
  const style = isHeader ? { style: { bold: true } } : {};
  const elements = cell
    .filter((piece) => piece.text)
    .map(
      ({ text, url }): types.RichTextElement =>
        url ? { type: "link", url, text, ...style } : { type: "text", text, ...style },
    );
  return { type: "rich_text", elements: [{ type: "rich_text_section", elements }] };
}

/** Null for a table with more columns than Slack shows. */
export function tableBlock(header: Cell[], rows: Cell[][]): types.TableBlock | null {
  if (header.length === 0 || header.length > SLACK_LIMITS.tableColumns) return null;
  const holdsNumbers = (column: number): boolean => {
    const values = rows.map((row) => textOf(row[column] ?? [])).filter(Boolean);
    return values.length > 0 && values.every((value) => NUMBER.test(value));
  };
  return {
    type: "table",
    column_settings: header.map((_, column) =>
      holdsNumbers(column) ? { align: "right" } : { is_wrapped: true },
    ),
    rows: [header, ...rows].map((row, index) =>
      header.map((_, column) => toCell(row[column] ?? [], index === 0)),
    ),
  };
}

/** The characters in all its cells, which is how Slack measures a table. */
export function tableLength({ rows }: types.TableBlock): number {
  const pieces = rows.flat().flatMap((cell): object[] => {
    if (cell.type !== "rich_text") return [cell];
    return cell.elements.flatMap((section): object[] => section.elements);
  });
  return pieces.reduce((sum, piece) => sum + ("text" in piece ? String(piece.text).length : 0), 0);
}
