import { casual, type ParsedResult } from "chrono-node/en";
import { DateTime, type DateTimeUnit } from "luxon";
import type { ReportRequest } from "../../../src/domain/analytics.ts";
import { around, isIn, isStopWord } from "../../../src/models/vocabulary.ts";

type Span = [from: DateTime, to: DateTime];

interface Mention {
  text: string;
  index: number;
  span: Span;
}

const MAY = 5;

function whole(moment: DateTime, unit: string): Span {
  return [moment.startOf(unit as DateTimeUnit), moment.endOf(unit as DateTimeUnit)];
}

/** With no year, the latest such month that has begun. */
function monthOf(month: number, year: string | undefined, today: DateTime): DateTime {
  return DateTime.utc(year ? Number(year) : today.year - (month > today.month ? 1 : 0), month);
}

/** Chrono reads "last month" as a day in it, knows no quarters or bare years, and passes over most uses of "May". */
const CALENDAR: [pattern: RegExp, span: (words: string[], today: DateTime) => Span][] = [
  [
    /\b(this|current|last|previous) (week|month|quarter|year)\b/gi,
    ([which = "", unit = ""], today) =>
      whole(["last", "previous"].includes(which) ? today.minus({ [unit]: 1 }) : today, unit),
  ],
  [
    /\bq([1-4])(?: (\d{4}))?\b/gi,
    ([quarter, year], today) => whole(monthOf(3 * Number(quarter) - 2, year, today), "quarter"),
  ],
  [/\bmay\b/gi, (_, today) => whole(monthOf(MAY, undefined, today), "month")],
  [/\b(20\d\d)\b(?![-/])/g, ([year]) => whole(DateTime.utc(Number(year)), "year")],
];

/** The day or month that chrono read. Records lie in the past, so "Friday" is the last one. */
function spanOf(read: ParsedResult["start"], today: DateTime): Span {
  const day = DateTime.utc(read.get("year") ?? 0, read.get("month") ?? 0, read.get("day") ?? 0);
  const isWeekday = read.isCertain("weekday") && !read.isCertain("day");
  const isAhead = day > today && !read.isCertain("year");
  const past = isAhead ? day.minus(isWeekday ? { weeks: 1 } : { years: 1 }) : day;
  return whole(past, isWeekday || read.isCertain("day") ? "day" : "month");
}

function fromChrono({ text, index, start, end }: ParsedResult, today: DateTime): Mention[] {
  if (/^(?:last|past) /i.test(text) && start.tags().has("result/relativeDate")) {
    const from = DateTime.utc(start.get("year") ?? 0, start.get("month") ?? 0, start.get("day") ?? 0);
    return [{ text, index, span: [start.isCertain("hour") ? from : from.plus({ days: 1 }), today] }];
  }
  const namesDay = (["day", "weekday", "month"] as const).some((part) => start.isCertain(part));
  if (!namesDay || start.tags().has("casualReference/now")) return [];
  const [from, to] = [spanOf(start, today)[0], spanOf(end ?? start, today)[1]];
  return from > today ? [] : [{ text, index, span: [from > to ? from.minus({ years: 1 }) : from, to] }];
}

/** "In May" and "in 2003" are dates; "may breach" and "error 2003" are not. */
function standsAsDate({ text, index }: Mention, sentence: string): boolean {
  const { before, after } = around(sentence, index, index + text.length);
  if (isIn(before[0], "before_limit")) return false;
  const isDoubtful =
    /^\d+(?:\/\d+)?$/.test(text) ||
    (!/\d{4}/.test(text) && text.split(" ").some((word) => isIn(word, "everyday")));
  if (!isDoubtful || isIn(before[0], "before_date") || /^(?:on|last) /i.test(text)) return true;
  // "March tickets", "volume 2025", or a follow-up that says nothing else.
  const qualifies = /^\d{4}$/.test(text) ? isIn(before[0], "report") : isIn(after[0], "ticket");
  return qualifies || [...before, ...after].every(isStopWord);
}

/** It never runs past today. */
export function toPeriod([from, to]: Span, today: DateTime): ReportRequest["period"] {
  const [first, last, now] = [from, to, today].map((moment) => moment.toISODate());
  return first && last && now ? { from: first, to: last > now && first <= now ? now : last } : undefined;
}

/** The period that a text names, and the text without it. */
export function takePeriod(
  written: string,
  now: DateTime,
): { period: ReportRequest["period"]; rest: string } {
  const today = DateTime.utc(now.year, now.month, now.day);
  const text = written
    .replace(/\bbetween (.{3,30}?) and /i, "from $1 to ")
    .replace(/\bprevious(?= \d)/i, "last");
  const calendar = CALENDAR.flatMap(([pattern, span]) =>
    [...text.matchAll(pattern)].map((match) => {
      const words = match.slice(1).map((word) => word?.toLowerCase());
      return { text: match[0], index: match.index, span: span(words, today) };
    }),
  );
  const read = casual
    .parse(text, new Date(now.year, now.month - 1, now.day, now.hour))
    .flatMap((result) => fromChrono(result, today));
  const [found] = [...calendar, ...read]
    .filter((mention) => standsAsDate(mention, text))
    .sort((a, b) => a.index - b.index || b.text.length - a.text.length);
  if (!found) return { period: undefined, rest: written };

  const before = text.slice(0, found.index);
  const [from, to] = found.span;
  return {
    period: toPeriod([from, /\bsince $/i.test(before) ? today : to], today),
    rest: `${before.replace(/\b(?:since|during) $/i, "")} ${text.slice(found.index + found.text.length)}`,
  };
}
