import type { ValueSpec } from "../../../../src/domain/procedures.ts";
import { isListed, numberNamedBy } from "../../../../src/models/procedure-words.ts";
import { anyOf, hasValueWord, isValueWord, timeUnitNamedBy } from "../../../../src/models/value-words.ts";
import { isLabelWord, plainWords, wordAfter, wordsBefore } from "./options.ts";
import { saysLittle } from "./terms.ts";
import type { Literal, Wanted } from "./types.ts";

// Lengths of time, for a value that counts in another unit: "a week" as nights.

/** Only what is exact. A month has no fixed number of days, and three days may be two nights. */
const SIZES: Record<string, Record<string, number>> = {
  hour: { minute: 60 },
  week: { day: 7, night: 7 },
  fortnight: { day: 14, night: 14, week: 2 },
  year: { month: 12 },
};

const UNIT = anyOf("minute", "hour", "day", "night", "week", "fortnight", "month", "year");
const AMOUNT = String.raw`\d+(?:\.\d+)?|\p{L}+(?=[ -])`;
const LENGTH = new RegExp(String.raw`(?<=^|\s)(${AMOUNT})[ -]?(${UNIT})\b`, "giu");
/** As in "a week and a half" and "a week and 2 days". */
const SECOND_PART = new RegExp(String.raw`^(?: and a half| (?:and |plus )?(?:${AMOUNT}) ${UNIT})\b`, "iu");
const MAKES_A_DAY = new RegExp(String.raw`^'? (?:${anyOf("away", "shifting", "onward")})\b`, "i");

function unitOf({ label, type }: ValueSpec): string | undefined {
  if ((type !== "integer" && type !== "number") || hasValueWord(label, "partial")) return undefined;
  return plainWords(label).map(timeUnitNamedBy).find(Boolean);
}

function amountOf(word: string): number | null {
  if (/^\d/.test(word)) return Number(word);
  return isValueWord(word, "single") ? 1 : numberNamedBy(word);
}

/** A length as the number that this value would be, or null if its unit does not convert. */
export function inUnitOf(spec: ValueSpec, { length }: Literal): number | null {
  const own = unitOf(spec);
  if (!own || !length) return null;
  const { amount, unit } = length;
  if (unit === own) return amount;
  const times = SIZES[unit]?.[own];
  if (times) return amount * times;
  const parts = SIZES[own]?.[unit];
  return parts && amount % parts === 0 ? amount / parts : null;
}

/** "Make it a week" gives the whole length. "Move it a week" and "a week longer" do not. */
function isWholeLength(text: string, start: number, end: number, timed: Wanted[], isAsked: boolean): boolean {
  const before = wordsBefore(text, start);
  if (isValueWord(before[0], "relative") || isValueWord(wordAfter(text, end), "comparing")) return false;
  const word = before.find((one) => !isListed(one, "linking"));
  if (isAsked || word === undefined || isValueWord(before[0], "lasting")) return true;
  return saysLittle(word) || isListed(word, "correcting") || timed.some((one) => isLabelWord(one, word));
}

/** The lengths of time in a text, where a value counts time. "In a week" is a day, and not among them. */
export function lengthsIn(text: string, wanted: Wanted[], asked: string | null): Literal[] {
  const timed = wanted.filter(({ spec }) => unitOf(spec));
  if (timed.length === 0) return [];
  const isAsked = timed.some(({ spec }) => spec.name === asked);
  return [...text.matchAll(LENGTH)].flatMap(({ 0: first, 1: figure = "", 2: name = "", index: start }) => {
    const amount = amountOf(figure.toLowerCase());
    const unit = timeUnitNamedBy(name.toLowerCase());
    const second = SECOND_PART.exec(text.slice(start + first.length))?.[0] ?? "";
    const written = first + second;
    const end = start + written.length;
    const isDay = isValueWord(wordsBefore(text, start)[0], "ahead") || MAKES_A_DAY.test(text.slice(end));
    if (amount === null || !unit || isDay) return [];
    // "A night" is mostly a price's, and "a minute" asks for time.
    const isIdiom = isValueWord(figure.toLowerCase(), "single") && (unit === "night" || unit === "minute");
    const isWhole = !second && !isIdiom && isWholeLength(text, start, end, timed, isAsked);
    return {
      kind: "length",
      value: written,
      written,
      start,
      end,
      ...(isWhole && { length: { amount, unit } }),
    };
  });
}
