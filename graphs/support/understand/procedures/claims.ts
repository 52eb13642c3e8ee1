import type { Value, ValueSpec } from "../../../../src/domain/procedures.ts";
import { stemOf } from "../../../../src/models/classifier/words.ts";
import { expressionsFrom, isListed } from "../../../../src/models/procedure-words.ts";
import { isIn } from "../../../../src/models/vocabulary.ts";
import {
  isLabelWord,
  isRejectedAt,
  isSame,
  type Mention,
  optionsOf,
  wordAfter,
  wordsBefore,
} from "./options.ts";
import { ofType, type Shape } from "./shapes.ts";
import { saysLittle } from "./terms.ts";
import type { Wanted } from "./types.ts";

// Which value, if any, each number, code, date or address in a text is meant as.

/** Why a shape is taken for a value. The strongest reason wins. */
export const CLAIM = { none: 0, likely: 1, asked: 2, labelled: 3, option: 4 };

export interface Claimed extends Mention {
  claim: number;
}

/** A shorter number, with nothing to say what it is, mostly counts something. */
const FEWEST_DIGITS_OF_ID = 3;

/** The shapes that a type is written in, with no word beside them to say so. */
const SHAPES: Record<ValueSpec["type"], Shape["kind"][]> = {
  integer: ["digits"],
  number: ["sum", "digits"],
  id: ["code", "digits"],
  email: ["email"],
  date: ["date"],
  text: [],
};

/** The word that says what a shape is: "order" in "my order number is 1043". */
function namingWord(text: string, { start }: Shape): string | undefined {
  return wordsBefore(text, start).find((word) => !isListed(word, "linking"));
}

/** As "zip code 19122" is. A verb names nothing, as in "cancel 1043". */
function namesAnother(word: string | undefined): boolean {
  if (!word || saysLittle(word)) return false;
  return !expressionsFrom(stemOf(word)).some(({ isAction, parts }) => isAction && parts.length === 1);
}

function valueFor({ type }: ValueSpec, { kind, value, written }: Shape): Value | null {
  if (type === "text" || kind === "link" || (kind === "date") !== (type === "date")) return null;
  if (kind === "sum" && type !== "number") return null;
  return ofType(type, type === "id" ? written : String(value));
}

/** A number in words, or one as long as a phone number, answers a question only if little else is said. */
function isWholeAnswer(text: string, { kind, written, start, end }: Shape): boolean {
  const words = `${text.slice(0, start)} ${text.slice(end)}`.toLowerCase().match(/\p{L}+/gu) ?? [];
  if (kind === "phone" && /\D/.test(written)) return false;
  if (kind === "count" && isListed(wordsBefore(text, start)[0], "determiners")) return false;
  // "That one" and "one moment" have no number.
  if (written.toLowerCase() === "one")
    return words.every((word) => ["just", "only", "number", "option", "please"].includes(word));
  return (
    !isIn(wordAfter(text, end), "unit") &&
    words.every((word) => saysLittle(word) || isListed(word, "linking"))
  );
}

/** As in "no, 2" and "sorry I meant 2". */
function isCorrection(text: string, shape: Shape): boolean {
  const word = namingWord(text, shape);
  return word === undefined || isListed(word, "correcting");
}

function unaskedClaim(text: string, shape: Shape, { spec, current }: Wanted): number {
  const { kind, written, start } = shape;
  const isShort = kind === "digits" && written.length < FEWEST_DIGITS_OF_ID && !isCount(spec);
  // "No, 2" picks from the list, and "yes, I have 2" does not.
  if (current !== null) return isShort && !isCorrection(text, shape) ? CLAIM.none : CLAIM.likely;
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
  return /^number of |[^s]s$|quantity|count$/i.test(label);
}

function claimOf(text: string, shape: Shape, wanted: Wanted, asked: string | null): number {
  const { spec } = wanted;
  const { kind, written, end } = shape;
  const after = wordAfter(text, end);
  const isNumber = kind === "count" || kind === "digits";
  const isSmall = kind === "count" || (isNumber && written.length < FEWEST_DIGITS_OF_ID);
  if (isNumber && isCount(spec) && isLabelWord(wanted, after)) return CLAIM.labelled;
  const countsAnother = isSmall && after !== undefined && (!saysLittle(after) || isIn(after, "unit"));
  if (countsAnother && after !== "one") return CLAIM.none;

  const isOption = optionsOf(wanted).some(({ value }) => isSame(value, shape.value));
  if (isOption && kind !== "count" && (kind !== "sum" || spec.type === "number")) return CLAIM.option;
  const isPlace = spec.name === asked && isSmall && optionsOf(wanted)[Number(shape.value) - 1] !== undefined;
  if (!isPlace && valueFor(spec, shape) === null) return CLAIM.none;
  const name = namingWord(text, shape);
  if (kind !== "count" && isLabelWord(wanted, name)) return CLAIM.labelled;
  if (!SHAPES[spec.type].includes(kind))
    return spec.name === asked && isWholeAnswer(text, shape) ? CLAIM.asked : CLAIM.none;
  if (kind === "digits" && isIn(name, "ticket", "customer")) return CLAIM.none;
  if (spec.name === asked) return CLAIM.asked;
  return kind === "digits" && namesAnother(name) ? CLAIM.none : unaskedClaim(text, shape, wanted);
}

/** An option, by its value or by its number in the list, or else whatever was written. */
function meantBy(shape: Shape, wanted: Wanted, claim: number): Value | null {
  const options = optionsOf(wanted);
  const isPlace = claim < CLAIM.labelled && (shape.kind === "digits" || shape.kind === "count");
  const option =
    options.find(({ value }) => isSame(value, shape.value)) ??
    (isPlace ? options[Number(shape.value) - 1] : undefined);
  return option?.value ?? valueFor(wanted.spec, shape);
}

/** Gives each shape to the value with the best claim to it, and to none if several have as good a one. */
export function byShape(text: string, shapes: Shape[], wanted: Wanted[], asked: string | null): Claimed[] {
  const days = shapes.filter(({ kind }) => kind === "date");
  const dates = wanted.filter(({ spec }) => spec.type === "date");
  return shapes.flatMap((shape) => {
    const claims = wanted.map((one) => claimOf(text, shape, one, asked));
    const claim = Math.max(...claims);
    const best = claim === CLAIM.none ? [] : wanted.filter((_, at) => claims[at] === claim);
    // "From Monday to Friday" gives two dates in their order.
    const inOrder = dates.length > 1 && days.length === dates.length ? dates[days.indexOf(shape)] : undefined;
    const one = inOrder ?? (best.length === 1 ? best[0] : undefined);
    const value = one && meantBy(shape, one, claim);
    if (!one || value === null || value === undefined) return [];
    const { start, end } = shape;
    // With one date to give, "from Monday to Friday" moves it.
    const isOld =
      !inOrder && days.length === 2 && shape === days[0] && /\bfrom\b/i.test(text.slice(0, start + 5));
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
