import { DateTime, type DateTimeUnit, Info } from "luxon";
import type { ReportRequest } from "../../../src/domain/analytics.ts";

type Span = [from: DateTime, to: DateTime];

const UNIT = "(day|week|month|quarter|year)";
const MONTHS = Info.months("long", { locale: "en" }).map((name) => name.toLowerCase());
const MONTH = `(${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|")})`;
const ISO_DAY = "(\\d{4}-\\d\\d-\\d\\d)";
const COUNTS = "one two three four five six seven eight nine ten eleven twelve".split(" ");

function whole(moment: DateTime, unit: string): Span {
  return [moment.startOf(unit as DateTimeUnit), moment.endOf(unit as DateTimeUnit)];
}

/** With no year, the latest such month that has begun. */
function monthOf(name: string, year: string | undefined, today: DateTime): DateTime {
  const month = MONTHS.findIndex((full) => full.startsWith(name)) + 1;
  return DateTime.utc(year ? Number(year) : today.year - (month > today.month ? 1 : 0), month);
}

const WAYS: [pattern: string, span: (words: string[], today: DateTime) => Span][] = [
  [
    `(?:from |between )?${ISO_DAY} (?:to|and|until|-) ${ISO_DAY}`,
    ([from = "", to = ""]) => [DateTime.fromISO(from), DateTime.fromISO(to)],
  ],
  [`since ${ISO_DAY}`, ([from = ""], today) => [DateTime.fromISO(from), today]],
  [ISO_DAY, ([day = ""]) => whole(DateTime.fromISO(day), "day")],
  [
    `(?:last|past|previous) (\\d{1,3}|${COUNTS.join("|")}) ${UNIT}s?`,
    ([count = "", unit = ""], today) => [
      today.minus({ [unit]: Number(count) || COUNTS.indexOf(count) + 1 }).plus({ days: 1 }),
      today,
    ],
  ],
  [`past ${UNIT}`, ([unit = ""], today) => [today.minus({ [unit]: 1 }).plus({ days: 1 }), today]],
  [`(?:last|previous) ${UNIT}`, ([unit = ""], today) => whole(today.minus({ [unit]: 1 }), unit)],
  [`(?:this|current) ${UNIT}`, ([unit = ""], today) => whole(today, unit)],
  ["today", (_, today) => whole(today, "day")],
  ["yesterday", (_, today) => whole(today.minus({ days: 1 }), "day")],
  [`since ${MONTH}(?: (\\d{4}))?`, ([name = "", year], today) => [monthOf(name, year, today), today]],
  [`(?<!^)${MONTH}(?: (\\d{4}))?`, ([name = "", year], today) => whole(monthOf(name, year, today), "month")],
  [
    "q([1-4])(?: (\\d{4}))?",
    ([quarter, year], today) => whole(monthOf(MONTHS[3 * Number(quarter) - 3] ?? "", year, today), "quarter"),
  ],
  ["(20\\d\\d)", ([year]) => whole(DateTime.utc(Number(year)), "year")],
];

/** It never runs past today. */
export function toPeriod([from, to]: Span, today: DateTime): ReportRequest["period"] {
  const [first, last, now] = [from, to, today].map((moment) => moment.toISODate());
  return first && last && now ? { from: first, to: last > now && first <= now ? now : last } : undefined;
}

/** The period that a lower-case text names, and the text without it. */
export function takePeriod(text: string, today: DateTime): { period: ReportRequest["period"]; rest: string } {
  for (const [pattern, span] of WAYS) {
    const found = new RegExp(`\\b${pattern}\\b`).exec(text);
    const period = found && toPeriod(span(found.slice(1), today), today);
    if (found && period) return { period, rest: text.replace(found[0], " ") };
  }
  return { period: undefined, rest: text };
}
