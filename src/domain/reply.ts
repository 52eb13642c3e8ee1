import type { Press } from "./message.ts";
import type { Address } from "./people.ts";

export interface Button {
  label: string;
  press: Press;
  primary?: boolean;
  /** Pressing opens a form with one text field first. */
  form?: { label: string; initial: string };
}

export interface TablePart {
  type: "table";
  title: string;
  columns: string[];
  rows: string[][];
  /** Says that rows were left out. */
  note?: string;
}

/** On a line that names a page which the answer is from, for a platform that shows citations. */
interface Citing {
  /** The page's title. */
  source?: string;
}

/** Only a `markdown` part holds markup. Every other string is shown exactly as it is. */
export type ReplyPart =
  | ({ type: "text"; text: string; isByModel?: boolean } & Citing)
  | { type: "markdown"; text: string; isByModel?: boolean }
  | { type: "fields"; title: string; fields: [label: string, value: string][] }
  | TablePart
  | ({ type: "link"; label: string; url: string } & Citing)
  | { type: "mentions"; people: Address[]; text: string }
  /** With `isFeedback` there are two, for helpful and for not, and a platform may show its own in their place. */
  | { type: "buttons"; buttons: Button[]; isFeedback?: boolean };

/** What the bot says, in a form that no platform owns. */
export type Reply = ReplyPart[];

export function say(text: string): ReplyPart {
  return { type: "text", text };
}

export function buttonsIn(reply: Reply): Button[] {
  return reply.flatMap((part) => (part.type === "buttons" ? part.buttons : []));
}

/** A table as lines of aligned columns, for a fixed-width font. */
export function alignTable({ columns, rows }: TablePart): string[] {
  const lines = [columns, ...rows].map((row) => row.map((cell) => cell.replace(/\s+/g, " ")));
  const widths = columns.map((_, column) => Math.max(...lines.map((row) => row[column]?.length ?? 0)));
  return lines.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

function partAsText(part: ReplyPart): string {
  switch (part.type) {
    case "text":
    case "markdown":
      return part.text;
    case "fields":
      return [part.title, ...part.fields.map(([label, value]) => `${label}: ${value}`)].join("\n");
    case "table":
      return [part.title, ...alignTable(part), ...(part.note ? [part.note] : [])].join("\n");
    case "link":
      return `${part.label}: ${part.url}`;
    case "mentions":
      return [...part.people.map((person) => `@${person}`), part.text].join(" ");
    case "buttons":
      return "";
  }
}

export function replyAsText(reply: Reply): string {
  return reply.map(partAsText).filter(Boolean).join("\n\n");
}
