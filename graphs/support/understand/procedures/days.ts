import { casual } from "chrono-node";
import { DateTime } from "luxon";
import { anyOf, hasValueWord } from "../../../../src/models/value-words.ts";
import type { Literal } from "./types.ts";

const DAY_OF_MONTH = new RegExp(String.raw`(?<=\bthe )\d\d?(?:st|nd|rd|th)\b(?! ${anyOf("ranked")})`, "gi");
const DAYS_IN_TWO_MONTHS = 62;
const SHIFT = new RegExp(String.raw`\b${anyOf("shifting")}$`, "i");

function isoDay(date: Date): string {
  return DateTime.fromJSDate(date).toFormat("yyyy-MM-dd");
}

/** What "Friday", "the 15th" and "March" would say of this day. */
export function partsOfDay(day: string): { weekday: string; dayOfMonth: string; month: string } {
  const date = DateTime.fromISO(day);
  return { weekday: `weekday ${date.weekday}`, dayOfMonth: `day ${date.day}`, month: `month ${date.month}` };
}

/** The "Saturday" or "the 9th" that is nearest to a proposed day, and not on the other side of today. */
export function nearestDay(partOfDay: string, proposed: string, now: Date): string | null {
  const today = isoDay(now);
  for (let distance = 0; distance < DAYS_IN_TWO_MONTHS; distance++) {
    for (const days of [distance, -distance]) {
      const day = isoDay(DateTime.fromISO(proposed).plus({ days }).toJSDate());
      const isOnSameSide = proposed < today ? day <= today : day >= today;
      if (isOnSameSide && Object.values(partsOfDay(day)).includes(partOfDay)) return day;
    }
  }
  return null;
}

/** The day that "a week later" is, counted from another. */
export function shiftedDay(written: string, from: string): string | null {
  const date = casual.parseDate(written, DateTime.fromISO(from).set({ hour: 12 }).toJSDate());
  return date && isoDay(date);
}

export function daysIn(text: string, now: Date): Literal[] {
  const ahead = casual.parse(text, now, { forwardDate: true });
  return casual.parse(text, now).flatMap((found): Literal | Literal[] => {
    // The library gives "now" and "in a minute" a day too.
    if (hasValueWord(found.text, "moments") && !found.start.tags().has("result/relativeDate")) return [];
    if (found.start.tags().has("result/relativeDateAndTime")) return [];
    const place = { written: found.text, start: found.index, end: found.index + found.text.length };
    if (SHIFT.test(found.text)) return { ...place, kind: "shift", value: found.text };
    const isWeekday = found.start.isCertain("weekday") && !found.start.isCertain("day");
    if (!isWeekday && !found.start.isCertain("day")) return [];
    // A bare "Friday" is the coming one, unless the sentence is in the past.
    const isComing = isWeekday && !hasValueWord(text, "past");
    const coming = isComing ? ahead.find(({ index }) => index === found.index) : undefined;
    const { start: first, end: last } = coming ?? found;
    const days = new Set([first, last ?? first].map((day) => isoDay(day.date())));
    const isAnyWeek = isWeekday && !hasValueWord(found.text, "anchoring");
    return [...days].map((value) => ({
      ...place,
      kind: "date",
      value,
      ...(isAnyWeek && { partOfDay: partsOfDay(value).weekday }),
    }));
  });
}

/** "The 14th", which the library does not read without its month. */
export function daysOfMonthIn(text: string, now: Date): Literal[] {
  const step = hasValueWord(text, "past") ? -1 : 1;
  return [...text.matchAll(DAY_OF_MONTH)].flatMap(({ 0: written, index: start }) => {
    const days = Array.from({ length: DAYS_IN_TWO_MONTHS }, (_, at) =>
      DateTime.fromJSDate(now).plus({ days: step * at }),
    );
    const date = days.find(({ day }) => day === Number.parseInt(written, 10));
    if (!date) return [];
    const value = isoDay(date.toJSDate());
    const partOfDay = partsOfDay(value).dayOfMonth;
    return { kind: "date", value, partOfDay, written, start, end: start + written.length };
  });
}
