import { Info } from "luxon";
import { SetupError } from "../../domain/errors.ts";
import { bare } from "./aliases.ts";

export type DateOrder = "dmy" | "mdy";

const TIME = /(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?\s*(?:([ap])\.?\s?m\.?)?\s*(.*)$/i;
const OFFSET = /^(?:UTC|GMT)?\s*([+-](?:1[0-4]|0?\d)(?::?[0-5]\d)?)(?:\s+\(.*\)|\s+[A-Z]+)?$/;
/** Those that mean one offset only. CST, IST and BST do not. */
const ZONE_NAME = /^(?:Z|UTC|GMT|[EMP][SD]T|CDT|[CE]ES?T|JST|AE[SD]T)$/i;
const SPREADSHEET_DAY_OF_1970 = 25_569;
const DAY_SECONDS = 86_400;

const MONTHS = new Map<string, number>([
  ["sept", 9],
  ...["de", "fr", "es", "it", "nl", "pt", "en"].flatMap((locale) =>
    [Info.months("long", { locale }), Info.months("short", { locale })].flatMap((names) =>
      names.map((name, index) => [bare(name), index + 1] as const),
    ),
  ),
]);

/** A Unix time in seconds or milliseconds, or a spreadsheet's count of days. */
function fromNumber(text: string): string | null {
  if (/^\d{9,10}(?:\.\d+)?$/.test(text)) return new Date(Number(text) * 1000).toISOString();
  if (/^\d{12,13}$/.test(text)) return new Date(Number(text)).toISOString();
  if (!/^[3-5]\d{4}(?:[.,]\d+)?$/.test(text)) return null;
  const seconds = Math.round((Number(text.replace(",", ".")) - SPREADSHEET_DAY_OF_1970) * DAY_SECONDS);
  return new Date(seconds * 1000).toISOString().slice(0, 19);
}

function calendarDay(writtenYear: string, month: number, day: number): string | null {
  const century = Number(writtenYear) < 70 ? "20" : "19";
  const year = Number(writtenYear.length === 2 ? century + writtenYear : writtenYear);
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = year >= 1900 && year < 2200 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? `${year}-${month}-${day}` : null;
}

/** Reads the dates of one file, and learns from them whether the day or the month comes first. */
export class DateReader {
  order: DateOrder | undefined;
  /** The first date that was met before the order was known, and that needs it. */
  undecided: { line: number; text: string } | undefined;
  hasLocalTimes = false;
  private readonly isOrderGiven: boolean;

  constructor(order: DateOrder | undefined, isOrderGiven: boolean) {
    this.order = order;
    this.isOrderGiven = isOrderGiven;
  }

  /** A timestamp that Postgres accepts, or null. One with no zone of its own is read in the session's. */
  read(written: string, line: number, isUtc: boolean): string | null {
    const text = fromNumber(written) ?? written;
    const time = TIME.exec(text);
    const day = this.day(text.slice(0, time?.index).replace(/^(\d{4})(\d\d)(\d\d)\b/, "$1-$2-$3"), line);
    const [, hours = "0", minutes = "00", seconds = "00", fraction = "0", half, named = ""] = time ?? [];
    const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
    const zone = named ? (ZONE_NAME.exec(named)?.[0] ?? OFFSET.exec(named)?.[1]) : isUtc ? "Z" : "";
    if (!day || zone === undefined || hour > 23 || Number(minutes) > 59 || Number(seconds) > 59) return null;
    this.hasLocalTimes ||= !zone;
    return `${day} ${hour}:${minutes}:${seconds}.${fraction} ${zone}`;
  }

  private day(text: string, line: number): string | null {
    const [first = "", second = "", third, extra] = text.match(/\d+/g) ?? [];
    if (third === undefined) {
      const month = text
        .match(/\p{L}{3,}/gu)
        ?.map((word) => MONTHS.get(bare(word)))
        .findLast(Boolean);
      const [day, year] = first.length === 4 ? [second, first] : [first, second];
      return month ? calendarDay(year, month, Number(day)) : null;
    }
    if (extra !== undefined) return null;
    if (first.length === 4) return calendarDay(first, Number(second), Number(third));
    const dmy = calendarDay(third, Number(second), Number(first));
    const mdy = calendarDay(third, Number(first), Number(second));
    if (dmy === mdy) return dmy;
    // Wherever dates are written with dots, the day comes first.
    if (dmy && mdy && !this.order && text.includes(".")) return dmy;
    if (!dmy || !mdy) this.learn(dmy ? "dmy" : "mdy", text.trim(), line);
    else if (!this.order) this.undecided ??= { line, text: text.trim() };
    return this.order === "mdy" ? mdy : dmy;
  }

  private learn(order: DateOrder, text: string, line: number): void {
    this.order ??= order;
    if (this.order === order || this.isOrderGiven) return;
    throw new SetupError(
      `The date ${text} on line ${line} has its day and month the other way round from earlier ones. ` +
        "Mend it, or add --dates dmy or --dates mdy to leave out the dates that do not fit.",
    );
  }
}
