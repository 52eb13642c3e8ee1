import { stripVTControlCharacters } from "node:util";
import { SetupError } from "../../domain/errors.ts";
import { cleanText, head, truncate } from "../../domain/text.ts";
import { bareCode, isGarbled, isScientific, lossIn, notWindows1252, withoutInvisible } from "../damage.ts";
import { MAX_NAME_LENGTH, type Row } from "../reading/sheet.ts";
import { bare, type Field } from "./aliases.ts";
import type { DateReader } from "./dates.ts";
import type { Header } from "./header.ts";
import type { Mapping } from "./mapping.ts";
import { type Vocabulary, YES_NO } from "./vocabulary.ts";

const NOTHING = /^(?:-+|—|–|n\/a|NA|NaN|null|NULL|N\/A|None|\\N)?$/;
const GARBLED = "is garbled by a wrong encoding";

/** What holds for every row of a file. */
export interface Layout {
  header: Header;
  words: Mapping["words"];
  dates: DateReader;
  /** Keeps the ids of one system apart from another's. */
  source: string | undefined;
  isEncodingAssumed: boolean;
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
  /** The fields whose cells are damaged. What is left of one may go into a new record, but replaces nothing. */
  readonly damaged = new Set<Field>();
  readonly layout: Layout;
  private readonly row: Row;

  constructor(layout: Layout, row: Row) {
    this.layout = layout;
    this.row = row;
  }

  note(kind: Note["kind"], reason: string, value?: string): undefined {
    this.notes.push({ line: this.row.line, kind, reason, value: value && truncate(value, 60) });
  }

  /** `problem` goes on from the field's name, as in "is not a date". */
  leaveOut(field: Field, problem: string, value: string): undefined {
    this.damaged.add(field);
    return this.note("warning", `${field} ${problem}, and is left out`, value);
  }

  distrust(field: Field, problem: string, value: string): string {
    this.damaged.add(field);
    this.note("warning", `${field} ${problem}, and replaces nothing`, value);
    return value;
  }

  /** Deskhand's own export may hold what only looks damaged, and must load whole into an empty database. */
  leaveOutUnlessOwn(field: Field, problem: string, value: string): string | undefined {
    return this.layout.header.isOwn
      ? this.distrust(field, problem, value)
      : this.leaveOut(field, problem, value);
  }

  private raw(field: Field): string {
    return this.row.cells[this.layout.header.positions.get(field) ?? -1] ?? "";
  }

  private cleaned(field: Field): string | undefined {
    const cell = this.raw(field);
    if (!cell) return undefined;
    const misread = this.layout.isEncodingAssumed && notWindows1252(cell);
    if (misread) {
      throw new SetupError(
        `The file is neither UTF-8 nor Windows-1252: part of line ${this.row.line} reads as "${cleanText(misread)}". ` +
          "Name its encoding, as in --encoding windows-1251, or save it as UTF-8.",
      );
    }
    if (this.layout.header.isOwn) return cleanText(cell) || undefined;
    const text = cleanText(cell.includes("\x1b") ? stripVTControlCharacters(cell) : cell)
      .trim()
      .normalize();
    return NOTHING.test(text) ? undefined : text;
  }

  private shortened(field: Field, long: string): string | undefined {
    const text = this.layout.header.isOwn ? long : long.replace(/\s+/g, " ").trim();
    if (text.length <= MAX_NAME_LENGTH) return text || undefined;
    this.note("warning", `${field} is cut to ${MAX_NAME_LENGTH} characters`, text);
    return head(text, MAX_NAME_LENGTH);
  }

  /** Cleaning removes some of the signs of a wrong encoding, and makes another. */
  private isGarbled(field: Field): boolean {
    const cell = this.raw(field);
    return isGarbled(cell) || /\p{Surrogate}/u.test(cell);
  }

  longText(field: Field): string | undefined {
    const text = this.cleaned(field);
    if (!text) return undefined;
    const loss = lossIn(text);
    // A ticket may be about nothing but an order's number, or an error that a program showed.
    if (loss && field === "subject" && !text.startsWith("#")) return this.distrust(field, loss, text);
    if (loss) return this.leaveOutUnlessOwn(field, loss, text);
    return this.isGarbled(field) ? this.distrust(field, GARBLED, text) : text;
  }

  text(field: Field): string | undefined {
    const long = this.longText(field);
    if (!long) return undefined;
    const visible = withoutInvisible(long);
    if (visible !== long) {
      if (this.layout.header.isOwn)
        return this.shortened(field, this.distrust(field, "has invisible characters", long));
      this.note("warning", `${field} has invisible characters, which are removed`, visible);
    }
    return this.shortened(field, visible);
  }

  /** An id, an address or a number: something that is of no use unless it is exact. */
  code(field: Field): string | undefined {
    const written = this.cleaned(field);
    if (!written) return undefined;
    if (this.isGarbled(field)) return this.leaveOutUnlessOwn(field, GARBLED, written);
    const code = bareCode(written);
    const loss = lossIn(code);
    if (loss) return this.leaveOut(field, loss, code);
    if (code === written.trim()) return written;
    this.note("warning", `${field} has invisible or stray characters, which are removed`, code);
    return code || undefined;
  }

  shortCode(field: Field): string | undefined {
    const code = this.code(field);
    return code && this.shortened(field, code);
  }

  /** Another system's id. It stays text, with its leading zeros. */
  sourceId(field: Field): string | undefined {
    const { source, header } = this.layout;
    const written = this.raw(field).trim();
    if (isScientific(written))
      return this.note(
        "refused",
        `a spreadsheet has rounded its ${field}; export that column as text`,
        written,
      );
    const id = this.code(field);
    if (!id) return undefined;
    if (id.length > MAX_NAME_LENGTH)
      return this.note("refused", `${field} is longer than ${MAX_NAME_LENGTH} characters`, id);
    return header.isOwn ? id : `${source ? `${source}:` : ""}${id.replace(/^(\d+)\.0$/, "$1")}`;
  }

  ownId(field: Field): number | undefined {
    const id = bareCode(this.cleaned(field) ?? "");
    if (!id) return undefined;
    return /^\d{1,9}$/.test(id)
      ? Number(id)
      : this.note("refused", `${field} ${lossIn(id) ?? "is not one of Deskhand's ids"}`, id);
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
