import { DateTime } from "luxon";
import { z } from "zod";
import { findPhones } from "../../../../src/domain/phones.ts";
import type { Value, ValueSpec } from "../../../../src/domain/procedures.ts";
import { numberNamedBy } from "../../../../src/models/procedure-words.ts";
import { anyOf } from "../../../../src/models/value-words.ts";
import { isAmount } from "../ids.ts";
import { daysIn, daysOfMonthIn } from "./days.ts";
import type { Literal, Span } from "./types.ts";

const LINK = /(?:https?:\/\/|www\.)\S+/gi;
const EMAIL = /[\p{L}\p{N}][\p{L}\p{N}._%+'-]{0,63}@[\p{L}\p{N}.-]{1,255}\.\p{L}{2,}/gu;
const FIGURE = String.raw`\d(?:[\d,.]{0,18}\d)?`;
/** As in ".50". */
const FRACTION = String.raw`(?<![\p{L}\p{N}.])\.\d+`;
const CURRENCY = String.raw`(?:[$€£]|(?<!\p{L})${anyOf("currencies")}\b)`;
const SUM = new RegExp(
  String.raw`${CURRENCY} ?(?:${FIGURE}k?|${FRACTION})\b|${FRACTION}\b|\b${FIGURE}(?:k\b| ?${CURRENCY})`,
  "giu",
);
/** No value is below zero, and "-50" is not 50. */
const NEGATIVE = new RegExp(String.raw`(?<![\p{L}\p{N}-])[-−][$€£]?\.?${FIGURE}`, "gu");
/** As in "AB/123". */
const CODE_WITH_SLASH = /(?<![\p{L}\p{N}-])\p{L}[\p{L}\p{N}-]{1,30}(?:\/[\p{L}\p{N}-]{1,30}){1,5}/gu;
const TOKEN = /[\p{L}\p{N}]+(?:(?:[_-]|(?<=\d)[.,:/](?=\d))[\p{L}\p{N}]+)*/gu;
/** As in "2nd", "3pm" and "5-day". */
const NUMBER_WITH_ENDING = /^\d{1,3}(?:st|nd|rd|th|am|pm|x|k|-[a-z]+)$|:/i;
const ISO_DATE = /^\d{4}-\d\d-\d\d$/;

/** Reads "1,200.50" and "1.200,50" alike. "1.200" could be either of two numbers, and so is none. */
function toNumber(figure: string): number | null {
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(figure)) return null;
  if (/^\.\d+$/.test(figure)) return Number(figure);
  if (/^(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?$/.test(figure)) return Number(figure.replaceAll(",", ""));
  if (/^(?:\d+|\d{1,3}(?:\.\d{3})+),\d{1,2}$/.test(figure))
    return Number(figure.replaceAll(".", "").replace(",", "."));
  return null;
}

function matchesOf(text: string, pattern: RegExp): Omit<Literal, "kind" | "value">[] {
  return [...text.matchAll(pattern)].map(({ 0: written, index }) => ({
    written,
    start: index,
    end: index + written.length,
  }));
}

function sumsIn(text: string): Literal[] {
  return matchesOf(text, SUM).flatMap((place) => {
    const figure = toNumber(new RegExp(`${FRACTION}|${FIGURE}`, "u").exec(place.written)?.[0] ?? "");
    if (figure === null) return [];
    return { ...place, kind: "sum" as const, value: /\dk$/i.test(place.written) ? figure * 1000 : figure };
  });
}

function tokensIn(text: string): Literal[] {
  return matchesOf(text, TOKEN).flatMap((place): Literal | [] => {
    const { written, start, end } = place;
    const named = numberNamedBy(written.toLowerCase());
    if (named !== null) return { ...place, kind: "count", value: named };
    if (!/\d/.test(written) || NUMBER_WITH_ENDING.test(written) || ISO_DATE.test(written)) return [];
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

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

function blanked(text: string, { start, end }: Span): string {
  return text.slice(0, start) + "_".repeat(end - start) + text.slice(end);
}

/**
 * In order. No part of the text is in two of them, but for the two ends of a range of days.
 * `counts` have been found already, so that "10 weeks" is not taken for a day.
 */
export function literalsIn(text: string, now: Date, counts: Literal[] = []): Literal[] {
  const asWritten = (kind: Literal["kind"], pattern: RegExp): Literal[] =>
    matchesOf(text, pattern).map((place) => ({ ...place, kind, value: place.written }));
  const phones = findPhones(text).map(({ written, index }) => ({
    kind: "phone" as const,
    value: written,
    written,
    start: index,
    end: index + written.length,
  }));
  const literals: Literal[] = [];
  for (const found of [
    asWritten("other", LINK),
    asWritten("email", EMAIL),
    asWritten("other", NEGATIVE),
    asWritten("code", CODE_WITH_SLASH).filter(({ written }) => /\d/.test(written)),
    sumsIn(text),
    tokensIn(text).filter(({ kind, written }) => kind === "code" && /^\p{L}/u.test(written)),
    counts,
    daysIn(counts.reduce(blanked, text), now),
    daysOfMonthIn(text, now),
    phones,
    tokensIn(text),
  ])
    literals.push(...found.filter((literal) => !literals.some((earlier) => overlaps(literal, earlier))));
  return literals.sort((a, b) => a.start - b.start);
}

/** As in "INV 2041". */
export const SPACED_ID = /^\p{Lu}{2,5} \d{3,}$/u;
const ID = /^[\p{L}\p{N}](?:[\p{L}\p{N}_.:-]|\/(?=[\p{L}\p{N}]))*$/u;
const LONGEST_ID = 100;
const LONGEST_TEXT = 2000;

function asNumber(written: string): number | null {
  const number = toNumber(written.replace(new RegExp(`^#|${CURRENCY}`, "giu"), "").trim());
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
      return id.length <= LONGEST_ID && (ID.test(id) || SPACED_ID.test(id)) ? id : null;
    }
    case "email":
      return z.email().safeParse(written).success ? written.toLowerCase() : null;
    case "date":
      return ISO_DATE.test(written) && DateTime.fromISO(written).isValid ? written : null;
    case "text":
      return written && written.length <= LONGEST_TEXT ? written : null;
  }
}
