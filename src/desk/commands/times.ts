import { casual } from "chrono-node";
import { DateTime } from "luxon";
import { Refused } from "../../domain/errors.ts";
import { truncate } from "../../domain/text.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../infra/time.ts";
import type { Hours } from "../../tickets/hours.ts";
import { nextOpening } from "../../tickets/hours.ts";

// The times that staff type in commands.

const UNITS_MS = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };
const LENGTH = /^(\d{1,4}(?:\.\d)?) ?(m|mins?|minutes?|h|hrs?|hours?|d|days?|w|wks?|weeks?)$/i;
/** 3/4 is March in one country and April in another. */
const AMBIGUOUS_DATE = /\b(?:0?[1-9]|1[0-2])\/(?:0?[1-9]|1[0-2])\b/;
const LENGTH_OR_DAY = new RegExp(
  String.raw`\b${LENGTH.source.slice(1, -1)}\b|\bthe \d\d?(?:st|nd|rd|th)\b(?! of)`,
  "i",
);
/** It could pass for a day of the month or an hour. */
const TICKET_NUMBER = /(?<=#|\b(?:ticket|on|to|about) )\d+\b(?!:| ?[ap]m\b)/gi;
const MORNING = 9;

/** In milliseconds. Null unless it is a number and a unit. */
export function readLength(text: string): number | null {
  const [, count, unit] = LENGTH.exec(text) ?? [];
  return count && unit
    ? Number(count) * UNITS_MS[unit.charAt(0).toLowerCase() as keyof typeof UNITS_MS]
    : null;
}

/** The whole text must be the time. "A week" is one only as "in a week". */
function parse(text: string, now: DateTime): ReturnType<typeof casual.parse>[number] | undefined {
  const reference = { instant: now.toJSDate(), timezone: now.offset };
  return [text, `in ${text}`]
    .flatMap((words) =>
      casual
        .parse(words, reference, { forwardDate: true })
        .filter((found) => found.text.length === words.length),
    )
    .at(0);
}

export function isTime(text: string): boolean {
  return readLength(text) !== null || parse(withMonth(text, DateTime.utc()), DateTime.utc()) !== undefined;
}

/** The last time that the words name. A bare number is a ticket's, so a length is looked for first. */
export function timeIn(text: string): string | null {
  const shape = LENGTH_OR_DAY.exec(text)?.[0];
  if (shape) return shape;
  const found = casual.parse(text.replace(TICKET_NUMBER, (number) => "_".repeat(number.length)));
  return found.findLast((time) => !/now$/i.test(time.text))?.text ?? null;
}

/** In the desk's zone. A day with no hour means when the desk opens on it. A time that cannot be used is refused. */
export function readFutureTime(text: string, hours: Hours, from: Date): Date {
  const length = readLength(text);
  const time = length === null ? dateIn(text, hours, from) : new Date(from.getTime() + length);
  if (time <= from) throw new Refused("That time has passed, so I've done nothing.");
  return time;
}

/** "The 8th" is the next such day. */
function withMonth(text: string, now: DateTime): string {
  const day = /^(?:the )?(\d{1,2})(?:st|nd|rd|th)$/i.exec(text)?.[1];
  return day
    ? `${day} ${now
        .plus({ months: Number(day) > now.day ? 0 : 1 })
        .setLocale("en")
        .toFormat("LLLL yyyy")}`
    : text;
}

function dateIn(text: string, hours: Hours, from: Date): Date {
  const now = DateTime.fromJSDate(from, { zone: hours.zone });
  const start = AMBIGUOUS_DATE.test(text) ? undefined : parse(withMonth(text, now), now)?.start;
  if (!start)
    throw new Refused(
      `I can't tell when “${truncate(text, 40)}” is, so I've done nothing. Write a time such as 2d, Tuesday or 4 March 14:00.`,
    );
  if (start.isCertain("timezoneOffset") && start.isCertain("hour")) return start.date();
  const [year, month, day, hour, minute] = (["year", "month", "day", "hour", "minute"] as const).map(
    (part) => start.get(part) ?? 0,
  );
  const date = now.set({ year, month, day }).startOf("day");
  const namesHour = start.isCertain("hour") || /noon|evening|night/i.test(text);
  const onThatDay = (one: DateTime): Date => {
    if (namesHour) return one.set({ hour, minute }).toJSDate();
    return hours.week ? nextOpening(hours, one.toJSDate()) : one.set({ hour: MORNING }).toJSDate();
  };
  // On a Tuesday, "Tuesday" is the next one.
  const isNextWeeks =
    start.isCertain("weekday") &&
    !start.isCertain("day") &&
    date.hasSame(now, "day") &&
    onThatDay(date) <= from;
  return onThatDay(isNextWeeks ? date.plus({ weeks: 1 }) : date);
}

export const REST_OF_DAY = /^(?:today|(?:the )?(?:rest of (?:the |to))?day)$/i;
