import {
  isSameValue,
  type Value,
  type ValueOption,
  type ValueSpec,
} from "../../../../src/domain/procedures.ts";
import { stemOf } from "../../../../src/models/classifier/words.ts";
import {
  expressionsFrom,
  isKnownWord,
  isListed,
  numberNamedBy,
} from "../../../../src/models/procedure-words.ts";
import { anyOf, hasValueWord, isValueWord } from "../../../../src/models/value-words.ts";
import { isIn } from "../../../../src/models/vocabulary.ts";
import { nearestDay, shiftedDay } from "./days.ts";
import { inUnitOf } from "./lengths.ts";
import { ofType, SPACED_ID } from "./literals.ts";
import { isLabelWord, isRejectedAt, optionsOf, plainWords, WORD, wordAfter, wordsBefore } from "./options.ts";
import { saysLittle } from "./terms.ts";
import type { Literal, Mention, Wanted } from "./types.ts";

// Which value, if any, each number, code, date or address in a text is meant as.

/** Why a literal is taken for a value. The strongest reason wins. */
export const CLAIM = { none: 0, likely: 1, asked: 2, labelled: 3, option: 4 };

export interface Claimed extends Mention {
  claim: number;
}

/** A shorter number, with nothing to say what it is, mostly counts something. */
const FEWEST_DIGITS_OF_ID = 3;

const MAKES_A_DAY = new RegExp(String.raw`^\W\p{L}+'? ${anyOf("away")}\b`, "iu");

/** The literals that a type is written in, with no word beside them to say so. */
const KINDS: Record<ValueSpec["type"], Literal["kind"][]> = {
  integer: ["digits"],
  number: ["sum", "digits"],
  id: ["code", "digits"],
  email: ["email"],
  date: ["date", "shift"],
  text: [],
};

/** The word that says what a literal is: "order" in "my order number is 1043". */
function namingWord(text: string, { start }: Literal): string | undefined {
  return wordsBefore(text, start).find((word) => !isListed(word, "linking"));
}

/** As "zip code 19122" is. A verb names nothing, as in "cancel 1043". */
function namesAnother(word: string | undefined): boolean {
  if (!word || saysLittle(word)) return false;
  return !expressionsFrom(stemOf(word)).some(({ isAction, parts }) => isAction && parts.length === 1);
}

function valueFor({ spec, current }: Wanted, literal: Literal): Value | null {
  const { type } = spec;
  const { kind, value, written } = literal;
  if (kind === "length") {
    const amount = inUnitOf(spec, literal);
    return amount === null ? null : ofType(type, String(amount));
  }
  if (kind === "shift")
    return type === "date" && current !== null ? shiftedDay(written, String(current)) : null;
  if (type === "text" || kind === "other" || (kind === "date") !== (type === "date")) return null;
  if (kind === "sum" && type !== "number") return null;
  return ofType(type, type === "id" ? written : String(value));
}

function wordsBeside(text: string, { start, end }: Literal): string[] {
  return plainWords(`${text.slice(0, start)} ${text.slice(end)}`).filter((word) => !/\d/.test(word));
}

/** A number in words, or one as long as a phone number, answers a question only if little else is said. */
function isWholeAnswer(text: string, literal: Literal): boolean {
  const { kind, written, start, end } = literal;
  const words = wordsBeside(text, literal);
  if (kind === "phone" && /\D/.test(written)) return false;
  if (kind === "count" && isListed(wordsBefore(text, start)[0], "determiners")) return false;
  // "That one" and "one moment" have no number.
  if (written.toLowerCase() === "one") return words.every((word) => isValueWord(word, "only"));
  return (
    !isIn(wordAfter(text, end), "unit") &&
    words.every((word) => saysLittle(word) || isListed(word, "linking"))
  );
}

/** As in "no, 2" and "sorry I meant 2". */
function isCorrection(text: string, literal: Literal): boolean {
  const word = namingWord(text, literal);
  return word === undefined || isListed(word, "correcting");
}

function unaskedClaim(text: string, literal: Literal, { spec, current }: Wanted): number {
  const { kind, written, start } = literal;
  const isShort = kind === "digits" && written.length < FEWEST_DIGITS_OF_ID && !isCount(spec);
  // "No, 2" picks from the list, and "yes, I have 2" does not.
  if (current !== null) return isShort && !isCorrection(text, literal) ? CLAIM.none : CLAIM.likely;
  // The day in "I can't come on Tuesday" is not the new one.
  if (kind === "date") return isListed(wordsBefore(text, start)[0], "leading") ? CLAIM.likely : CLAIM.none;
  // "MP3" and "A4" are no ids.
  if (kind === "code") return /\d{3}|_/.test(written) ? CLAIM.likely : CLAIM.none;
  if (kind !== "digits") return CLAIM.likely;
  const isId = text[start - 1] === "#" || written.length >= FEWEST_DIGITS_OF_ID;
  return isId && spec.type !== "number" && !isCount(spec) ? CLAIM.likely : CLAIM.none;
}

/** Its label says that it counts something, as "number of seats" and "guests" do. */
function isCount({ label }: ValueSpec): boolean {
  const isPlural = /[^s]s$/i.test(label);
  return isPlural || hasValueWord(label, "counting");
}

/** The 10 of "10 weeks", where a value counts weeks. "In 10 weeks" is a day all the same. */
export function countsIn(text: string, wanted: Wanted[]): Literal[] {
  const counting = wanted.filter(({ spec }) => KINDS[spec.type].includes("digits") && isCount(spec));
  return [...text.matchAll(WORD)].flatMap(({ 0: written, index: start }) => {
    const end = start + written.length;
    const value = /^\d+$/.test(written) ? Number(written) : numberNamedBy(written.toLowerCase());
    const standsAlone = start === 0 || /\s/.test(text.charAt(start - 1));
    if (value === null || !standsAlone || !counting.some((one) => isLabelWord(one, wordAfter(text, end))))
      return [];
    const isDay = isValueWord(wordsBefore(text, start)[0], "ahead") || MAKES_A_DAY.test(text.slice(end));
    return isDay ? [] : { kind: "count", value, written, start, end };
  });
}

/** "INV 2041" as one code, where an id is wanted. "ORDER 2041" is only shouted. */
export function withPrefix(text: string, literal: Literal, wanted: Wanted[]): Literal {
  const [prefix = ""] = wordsBefore(text, literal.start);
  const start = literal.start - prefix.length - 1;
  const written = text.slice(start, literal.end);
  if (!SPACED_ID.test(written) || !wanted.some(({ spec }) => spec.type === "id")) return literal;
  const isWord = saysLittle(prefix) || isKnownWord(prefix) || wanted.some((one) => isLabelWord(one, prefix));
  return isWord ? literal : { kind: "code", value: written, written, start, end: literal.end };
}

function withoutGaps(value: Value): string {
  return String(value).replace(/[ _/-]/g, "");
}

function optionWritten({ value }: Literal, wanted: Wanted): ValueOption | undefined {
  const options = optionsOf(wanted);
  return (
    options.find((option) => isSameValue(option.value, value)) ??
    options.find((option) => isSameValue(withoutGaps(option.value), withoutGaps(value)))
  );
}

/** The only option that has these digits, as "CH-701" has 701. */
function optionNumbered({ kind, written }: Literal, wanted: Wanted): ValueOption | undefined {
  if (kind !== "digits" || written.length < FEWEST_DIGITS_OF_ID || wanted.spec.type !== "id")
    return undefined;
  const [option, ...others] = optionsOf(wanted).filter(
    ({ value }) => String(value).replace(/\D/g, "") === written,
  );
  return others.length === 0 ? option : undefined;
}

/** A number or a code that is none of the options is meant as one only if it looks like them, and plainly. */
function isStray(text: string, literal: Literal, wanted: Wanted): boolean {
  const options = optionsOf(wanted);
  if (options.length === 0 || (literal.kind !== "digits" && literal.kind !== "code")) return false;
  const formOf = (value: Value): string => withoutGaps(value).toLowerCase().replace(/\d+/g, "0");
  const isAlike = options.some(({ value }) => formOf(value) === formOf(literal.value));
  if (literal.kind === "code") return !isAlike;
  const saysMore = wordsBeside(text, literal).some(
    (word) => namesAnother(word) && !isListed(word, "linking") && !isLabelWord(wanted, word),
  );
  return saysMore || !(isAlike || optionNumbered(literal, wanted));
}

/** "The Friday one" and "the one on Friday" point at an option, and give no new day. */
function pointsAtOption(text: string, { start, end, written }: Literal, wanted: Wanted[]): boolean {
  const lists = wanted.filter((one) => optionsOf(one).length > 0);
  const after = wordAfter(text, end);
  const before = [...wordsBefore(text, start).toReversed(), ...plainWords(written).slice(0, 1)];
  const isOneOn = before
    .slice(-4)
    .some((word, at, all) => word === "one" && isValueWord(all[at + 1], "dating"));
  return lists.some((one) => isOneOn || after === "one" || isLabelWord(one, after));
}

function claimOf(text: string, literal: Literal, wanted: Wanted, asked: string | null): number {
  const { spec } = wanted;
  const { kind, written, end } = literal;
  if (kind === "length") return valueFor(wanted, literal) === null ? CLAIM.none : CLAIM.labelled;
  const after = wordAfter(text, end);
  const isNumber = kind === "count" || kind === "digits";
  const isSmall = kind === "count" || (isNumber && written.length < FEWEST_DIGITS_OF_ID);
  if (isNumber && isCount(spec) && isLabelWord(wanted, after)) return CLAIM.labelled;
  const countsAnother = isSmall && after !== undefined && (!saysLittle(after) || isIn(after, "unit"));
  if (countsAnother && after !== "one") return CLAIM.none;

  const isOption = optionWritten(literal, wanted) !== undefined;
  if (isOption && kind !== "count" && (kind !== "sum" || spec.type === "number")) return CLAIM.option;
  const isPlace = isSmall && optionsOf(wanted)[Number(literal.value) - 1] !== undefined;
  if (!(isPlace && spec.name === asked) && valueFor(wanted, literal) === null) return CLAIM.none;
  const name = namingWord(text, literal);
  if (kind !== "count" && isLabelWord(wanted, name)) return CLAIM.labelled;
  if (!isPlace && isStray(text, literal, wanted)) return CLAIM.none;
  if (!KINDS[spec.type].includes(kind))
    return spec.name === asked && isWholeAnswer(text, literal) ? CLAIM.asked : CLAIM.none;
  if (kind === "digits" && isIn(name, "ticket", "customer")) return CLAIM.none;
  if (spec.name === asked) return CLAIM.asked;
  return kind === "digits" && namesAnother(name) ? CLAIM.none : unaskedClaim(text, literal, wanted);
}

/** An option, by its value or by its number in the list, or else whatever was written. */
function meantBy(literal: Literal, wanted: Wanted, claim: number, now: Date): Value | null {
  if (literal.partOfDay && wanted.current !== null && wanted.spec.type === "date")
    return nearestDay(literal.partOfDay, String(wanted.current), now);
  const options = optionsOf(wanted);
  const isPlace = claim < CLAIM.labelled && (literal.kind === "digits" || literal.kind === "count");
  const option =
    optionWritten(literal, wanted) ??
    optionNumbered(literal, wanted) ??
    (isPlace ? options[Number(literal.value) - 1] : undefined);
  return option?.value ?? valueFor(wanted, literal);
}

/** Gives each literal to the value with the best claim to it, and to none if several have as good a one. */
export function byLiteral(
  text: string,
  literals: Literal[],
  wanted: Wanted[],
  asked: string | null,
  now: Date,
): Claimed[] {
  const dates = wanted.filter(({ spec }) => spec.type === "date");
  const asksForDay = dates.some(({ spec }) => spec.name === asked);
  const free = literals.filter(
    (one) => one.kind !== "date" || asksForDay || !pointsAtOption(text, one, wanted),
  );
  const days = free.filter(({ kind }) => kind === "date");
  return free.flatMap((literal) => {
    const claims = wanted.map((one) => claimOf(text, literal, one, asked));
    const claim = Math.max(...claims);
    const best = claim === CLAIM.none ? [] : wanted.filter((_, at) => claims[at] === claim);
    // "From Monday to Friday" gives two dates in their order.
    const inOrder =
      dates.length > 1 && days.length === dates.length ? dates[days.indexOf(literal)] : undefined;
    const one = inOrder ?? (best.length === 1 ? best[0] : undefined);
    const value = one && meantBy(literal, one, claim, now);
    if (!one || value === null || value === undefined) return [];
    const { start, end } = literal;
    // With one date to give, "from Monday to Friday" moves it.
    const isFirstOfTwo = !inOrder && days.length === 2 && literal === days[0];
    const isOld = isFirstOfTwo && isValueWord(wordsBefore(text, start)[0], "origin");
    return {
      name: one.spec.name,
      value,
      start,
      end,
      isRejected: isOld || isRejectedAt(text, start, one),
      claim,
    };
  });
}
