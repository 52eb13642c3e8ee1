import { stripVTControlCharacters } from "node:util";
import { cleanText, head, truncate } from "../../../domain/text.ts";
import type { Row } from "../reading/sheet.ts";
import { bare, type Field } from "./aliases.ts";
import type { DateReader } from "./dates.ts";
import type { Header } from "./header.ts";
import type { Mapping } from "./mapping.ts";
import { type Vocabulary, YES_NO } from "./vocabulary.ts";

const NOTHING = /^(?:-+|—|–|n\/a|NA|NaN|null|NULL|N\/A|None|\\N|#N\/A|#[A-Z/0]+[!?])?$/;
const MAX_LENGTH = 254;

/** What holds for every row of a file. */
export interface Layout {
  header: Header;
  words: Mapping["words"];
  dates: DateReader;
  /** Keeps the ids of one system apart from another's. */
  source: string | undefined;
}

/** A remark on a row. One that is skipped or refused is not imported; one with a warning is. */
export interface Note {
  line: number;
  kind: "skipped" | "refused" | "warning";
  reason: string;
  value?: string;
}

/** One row's values by field. A value that is absent or unusable is undefined, and leaves the record's own alone. */
export class Cells {
  readonly notes: Note[] = [];
  readonly layout: Layout;
  private readonly row: Row;

  constructor(layout: Layout, row: Row) {
    this.layout = layout;
    this.row = row;
  }

  note(kind: Note["kind"], reason: string, value?: string): undefined {
    this.notes.push({ line: this.row.line, kind, reason, value: value && truncate(value, 60) });
  }

  longText(field: Field): string | undefined {
    const { positions, isOwn } = this.layout.header;
    const position = positions.get(field);
    const cell = position !== undefined && this.row.cells[position];
    if (!cell) return undefined;
    if (isOwn) return cleanText(cell) || undefined;
    const text = cleanText(cell.includes("\x1b") ? stripVTControlCharacters(cell) : cell)
      .trim()
      .normalize();
    return NOTHING.test(text) ? undefined : text;
  }

  text(field: Field): string | undefined {
    const long = this.longText(field);
    const text = this.layout.header.isOwn ? long : long?.replace(/\s+/g, " ");
    if (!text || text.length <= MAX_LENGTH) return text;
    this.note("warning", `${field} is cut to ${MAX_LENGTH} characters`, text);
    return head(text, MAX_LENGTH);
  }

  /** Another system's id. It stays text, with its leading zeros. */
  sourceId(field: Field): string | undefined {
    const { source, header } = this.layout;
    const id = this.longText(field);
    if (!id) return undefined;
    if (id.length > MAX_LENGTH)
      return this.note("refused", `${field} is longer than ${MAX_LENGTH} characters`, id);
    if (/^\d(?:[.,]\d+)?e\+\d+$/i.test(id))
      return this.note("refused", `a spreadsheet has rounded its ${field}; export that column as text`, id);
    return header.isOwn ? id : `${source ? `${source}:` : ""}${id.replace(/^(\d+)\.0$/, "$1")}`;
  }

  ownId(field: Field): number | undefined {
    const id = this.text(field)?.trim();
    if (!id) return undefined;
    return /^\d{1,9}$/.test(id)
      ? Number(id)
      : this.note("refused", `${field} is not one of Deskhand's ids`, id);
  }

  word(field: Field, vocabulary: Vocabulary): string | undefined {
    const text = this.text(field);
    if (!text) return undefined;
    return (
      vocabulary.get(bare(text)) ??
      this.note("warning", `${field} is not a known word, and is left out`, text)
    );
  }

  flag(field: Field): boolean | undefined {
    const word = this.word(field, YES_NO);
    return word === undefined ? undefined : word === "yes";
  }

  date(field: Field): string | undefined {
    const { header, dates } = this.layout;
    const text = this.text(field)?.trim();
    if (!text) return undefined;
    const isUtc = /(?<![a-z])utc\b/i.test(header.cells[header.positions.get(field) ?? -1] ?? "");
    return (
      dates.read(text, this.row.line, isUtc) ??
      this.note("warning", `${field} is not a date, and is left out`, text)
    );
  }
}
