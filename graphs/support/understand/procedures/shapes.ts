import { casual } from "chrono-node";
import { DateTime } from "luxon";
import { z } from "zod";
import { findPhones } from "../../../../src/domain/phones.ts";
import type { Value, ValueSpec } from "../../../../src/domain/procedures.ts";
import { numberNamedBy } from "../../../../src/models/procedure-words.ts";
import { isAmount } from "../ids.ts";

/** Something in a text that has the form of a value. */
export interface Shape {
  /** A `count` has a unit or is in words, and a `code` has both letters and digits. */
  kind: "email" | "date" | "sum" | "code" | "digits" | "count" | "phone" | "link";
  value: Value;
  written: string;
  start: number;
  end: number;
}

const LINK = /(?:https?:\/\/|www\.)\S+/gi;
const EMAIL = /[\p{L}\p{N}][\p{L}\p{N}._%+'-]{0,63}@[\p{L}\p{N}.-]{1,255}\.\p{L}{2,}/gu;
const FIGURE = String.raw`\d(?:[\d,.]{0,18}\d)?`;
const CURRENCY = String.raw`(?:[$€£]|(?:usd|eur|gbp|dollars?|euros?|pounds?|bucks|quid)\b)`;
const SUM = new RegExp(String.raw`(?:[$€£]|\b(?:usd|eur|gbp)) ?${FIGURE}k?\b|\b${FIGURE} ?${CURRENCY}`, "gi");
const TOKEN = /[\p{L}\p{N}]+(?:(?:[_-]|(?<=\d)[.,:/](?=\d))[\p{L}\p{N}]+)*/gu;
/** As in "2nd", "3pm" and "5-day". */
const NUMBER_WITH_ENDING = /^\d{1,3}(?:st|nd|rd|th|am|pm|x|k|-[a-z]+)$|:/i;
const ISO_DATE = /^\d{4}-\d\d-\d\d$/;

/** Reads "1,200.50" and "1.200,50" alike. */
export function toNumber(figure: string): number | null {
  if (/^(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?$/.test(figure)) return Number(figure.replaceAll(",", ""));
  if (/^(?:\d+|\d{1,3}(?:\.\d{3})+),\d{1,2}$/.test(figure))
    return Number(figure.replaceAll(".", "").replace(",", "."));
  return null;
}

function matchesOf(text: string, pattern: RegExp): Omit<Shape, "kind" | "value">[] {
  return [...text.matchAll(pattern)].map(({ 0: written, index }) => ({
    written,
    start: index,
    end: index + written.length,
  }));
}

function datesIn(text: string, now: Date): Shape[] {
  const ahead = casual.parse(text, now, { forwardDate: true });
  return casual.parse(text, now).flatMap((found) => {
    // "Now" and "in an hour" are times, and "sat" and "sun" are mostly other words.
    const isTime = found.start.isCertain("second") && found.start.isCertain("millisecond");
    const isWeekday = found.start.isCertain("weekday") && !found.start.isCertain("day");
    if (!isWeekday && (!found.start.isCertain("day") || (isTime && /now|sec|min|hour/i.test(found.text))))
      return [];
    // A bare "Friday" is the coming one, unless the sentence is in the past.
    const isComing = isWeekday && !/\b(?:last|past|was|were)\b/i.test(text);
    const { start: first, end: last } =
      (isComing && ahead.find(({ index }) => index === found.index)) || found;
    const place = { written: found.text, start: found.index, end: found.index + found.text.length };
    return [first, ...(last ? [last] : [])].map((day) => ({
      ...place,
      kind: "date" as const,
      value: DateTime.fromJSDate(day.date()).toFormat("yyyy-MM-dd"),
    }));
  });
}

function sumsIn(text: string): Shape[] {
  return matchesOf(text, SUM).flatMap((place) => {
    const figure = toNumber(new RegExp(FIGURE).exec(place.written)?.[0] ?? "");
    if (figure === null) return [];
    return { ...place, kind: "sum" as const, value: /\dk$/i.test(place.written) ? figure * 1000 : figure };
  });
}

function tokensIn(text: string): Shape[] {
  return matchesOf(text, TOKEN).flatMap((place): Shape | [] => {
    const { written, start, end } = place;
    const named = numberNamedBy(written.toLowerCase());
    if (named !== null) return { ...place, kind: "count", value: named };
    if (!/\d/.test(written) || NUMBER_WITH_ENDING.test(written)) return [];
    const value = toNumber(written);
    if (value === null) return /[.,/]/.test(written) ? [] : { ...place, kind: "code", value: written };
    if (!/^\d+$/.test(written)) return { ...place, kind: "sum", value };
    return {
      ...place,
      kind: text[start - 1] !== "#" && isAmount(text, start, end) ? "count" : "digits",
      value,
    };
  });
}

export function overlaps(a: { start: number; end: number }, b: { start: number; end: number }): boolean {
  return a.start < b.end && b.start < a.end;
}

/** In order. No part of the text is in two of them, but for the two ends of a range of days. */
export function shapesIn(text: string, now: Date): Shape[] {
  const asWritten = (kind: Shape["kind"], pattern: RegExp): Shape[] =>
    matchesOf(text, pattern).map((place) => ({ ...place, kind, value: place.written }));
  const phones = findPhones(text).map(({ written, index }) => ({
    kind: "phone" as const,
    value: written,
    written,
    start: index,
    end: index + written.length,
  }));
  const shapes: Shape[] = [];
  for (const found of [
    asWritten("link", LINK),
    asWritten("email", EMAIL),
    sumsIn(text),
    tokensIn(text).filter(({ kind, written }) => kind === "code" && /^\p{L}/u.test(written)),
    datesIn(text, now),
    phones,
    tokensIn(text),
  ])
    shapes.push(...found.filter((shape) => !shapes.some((earlier) => overlaps(shape, earlier))));
  return shapes.sort((a, b) => a.start - b.start);
}

const LONGEST_ID = 100;
const LONGEST_TEXT = 2000;

function asNumber(written: string): number | null {
  const number = toNumber(written.replace(new RegExp(`^#|${CURRENCY}`, "gi"), "").trim());
  return number !== null && number <= Number.MAX_SAFE_INTEGER ? number : null;
}

/** The value in its usual form, or null if it is not of this type. */
export function ofType(type: ValueSpec["type"], written: string): Value | null {
  switch (type) {
    case "integer": {
      const number = asNumber(written);
      return Number.isInteger(number) ? number : null;
    }
    case "number":
      return asNumber(written);
    case "id": {
      const id = written.replace(/^#/, "");
      return id.length <= LONGEST_ID && /^[\p{L}\p{N}][\p{L}\p{N}_.:-]*$/u.test(id) ? id : null;
    }
    case "email":
      return z.email().safeParse(written).success ? written.toLowerCase() : null;
    case "date":
      return ISO_DATE.test(written) && DateTime.fromISO(written).isValid ? written : null;
    case "text":
      return written && written.length <= LONGEST_TEXT ? written : null;
  }
}
