import type { DateTime } from "luxon";
import { z } from "zod";
import { PERIODS, type Period, USUAL_PERIOD } from "../../../../adapters/web/operations-types.ts";
import { Refusal } from "../../browser-rules.ts";
import { read } from "../input.ts";

type PeriodName = keyof typeof PERIODS;

const MOST_YEARS = 30;

const SPANS: Record<PeriodName, (today: DateTime) => [from: DateTime, to: DateTime]> = {
  today: (today) => [today, today],
  "7-days": (today) => [today.minus({ days: 6 }), today],
  "30-days": (today) => [today.minus({ days: 29 }), today],
  "this-month": (today) => [today.startOf("month"), today],
  "last-month": (today) => [
    today.startOf("month").minus({ months: 1 }),
    today.startOf("month").minus({ days: 1 }),
  ],
  "this-year": (today) => [today.startOf("year"), today],
};

const periodQuery = z.object({
  period: z
    .enum(Object.keys(PERIODS) as PeriodName[], "There is no such period. Choose one from the list.")
    .default(USUAL_PERIOD),
  from: z.iso.date("The first day is not a date. Choose it again.").optional(),
  to: z.iso.date("The last day is not a date. Choose it again.").optional(),
});

export function dayText(day: DateTime): string {
  return day.toFormat("yyyy-MM-dd");
}

/** The days that an address names, in the zone of `now`. As in chat, a period never runs past today. */
export function readPeriod(query: unknown, now: DateTime): Period {
  const { period, from, to } = read(periodQuery, query);
  const zone = now.zone.name;
  const today = dayText(now);
  if (!from && !to) {
    const [first, last] = SPANS[period](now);
    return { from: dayText(first), to: dayText(last), zone };
  }
  if (!from || !to) throw new Refusal(400, "A period needs both a first and a last day.");
  if (from > to) throw new Refusal(400, "The first day is after the last day.");
  if (from > today) throw new Refusal(400, "That period has not begun yet.");
  if (from < dayText(now.minus({ years: MOST_YEARS })))
    throw new Refusal(400, `A period can begin at most ${MOST_YEARS} years ago.`);
  const runsPastToday = to > today;
  return { from, to: runsPastToday ? today : to, zone };
}
