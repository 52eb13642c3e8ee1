import type { Value, ValueSpec, Values } from "../../../../src/domain/procedures.ts";
import { ownWords } from "../../../../src/domain/quotes.ts";
import { head } from "../../../../src/domain/text.ts";
import { stemOf } from "../../../../src/models/classifier/words.ts";
import { expressionsFrom, isListed } from "../../../../src/models/procedure-words.ts";
import { isIn } from "../../../../src/models/vocabulary.ts";
import {
  byLabel,
  byPlace,
  isLabelWord,
  isRejectedAt,
  isSame,
  type Mention,
  optionsOf,
  wordAfter,
  wordsBefore,
} from "./options.ts";
import { ofType, overlaps, type Shape, shapesIn } from "./shapes.ts";
import { saysLittle } from "./terms.ts";
import type { Wanted } from "./types.ts";

const READ_LENGTH = 2000;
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

/** Why a shape is taken for a value. The strongest reason wins. */
const CLAIM = { none: 0, likely: 1, asked: 2, labelled: 3, option: 4 };

/** The part of a message in which values are looked for. */
export function readablePart(text: string): string {
  return head(ownWords(text), READ_LENGTH);
}

function isBare(text: string, { start, end }: Shape): boolean {
  const others = `${text.slice(0, start)} ${text.slice(end)}`.toLowerCase().match(/\p{L}+/gu) ?? [];
  return others.every((word) => saysLittle(word) || isListed(word, "linking"));
}

/** The word that says what a shape is: "order" in "my order number is 1043". */
function namingWord(text: string, { start }: Shape): string | undefined {
  return wordsBefore(text, start).find((word) => !isListed(word, "linking"));
}

/** As "zip code 19122" and "ticket 12" are. */
function isOfSomethingElse(text: string, shape: Shape): boolean {
  const word = namingWord(text, shape);
  if (!word || saysLittle(word)) return false;
  return !expressionsFrom(stemOf(word)).some(({ isAction, parts }) => isAction && parts.length === 1);
}

function valueFor({ type }: ValueSpec, { kind, value, written }: Shape): Value | null {
  if (type === "text" || kind === "link" || (kind === "date") !== (type === "date")) return null;
  if (kind === "sum" && type !== "number") return null;
  return ofType(type, type === "id" ? written : String(value));
}

function claimOf(text: string, shape: Shape, wanted: Wanted, asked: string | null): number {
  const { spec, current } = wanted;
  const { kind, written, start, end } = shape;
  const fits = SHAPES[spec.type].includes(kind);
  if (kind !== "count" && kind !== "sum" && optionsOf(wanted).some(({ value }) => isSame(value, shape.value)))
    return CLAIM.option;
  if (valueFor(spec, shape) === null) return CLAIM.none;
  const isCounted = spec.type !== "id" && written.length < FEWEST_DIGITS_OF_ID + (kind === "count" ? 4 : 0);
  const after = wordAfter(text, end);
  // "3 seats" counts seats, but "2 orders" is no order's number.
  const countsIt = isLabelWord(wanted, after) && !/\b(?:number|id)$/.test(spec.label);
  if (countsIt && (isCounted || kind === "digits")) return CLAIM.labelled;
  const countsAnother = isCounted && kind !== "sum" && after !== undefined && !saysLittle(after);
  if (kind !== "count" && !countsAnother && isLabelWord(wanted, namingWord(text, shape)))
    return CLAIM.labelled;

  if (!fits)
    return spec.name === asked &&
      isBare(text, shape) &&
      !isIn(after, "unit") &&
      !/[ ()+]/.test(written) &&
      (written !== "one" || (isBare(text, shape) && text.trim().length <= 12 && start === 0))
      ? CLAIM.asked
      : CLAIM.none;
  if (countsAnother) return CLAIM.none;
  const isElse = kind === "digits" && isOfSomethingElse(text, shape);
  if (spec.name === asked)
    return isElse && isIn(namingWord(text, shape), "ticket", "customer") ? CLAIM.none : CLAIM.asked;
  if (isElse) return CLAIM.none;
  if (current !== null) return CLAIM.likely;
  if (kind === "date") return isListed(wordsBefore(text, start)[0], "leading") ? CLAIM.likely : CLAIM.none;
  if (kind !== "digits") return CLAIM.likely;
  const isId = spec.type !== "number" && (text[start - 1] === "#" || written.length >= FEWEST_DIGITS_OF_ID);
  return isId ? CLAIM.likely : CLAIM.none;
}

/** Gives each shape to the value with the best claim to it. */
function byShape(
  text: string,
  shapes: Shape[],
  wanted: Wanted[],
  asked: string | null,
): (Mention & { claim: number })[] {
  const mentions: (Mention & { claim: number })[] = [];
  for (const shape of shapes) {
    const claims = wanted.map((one) => ({ one, claim: claimOf(text, shape, one, asked) }));
    const claim = Math.max(...claims.map((each) => each.claim));
    const best = claims.filter((each) => each.claim === claim).map(({ one }) => one);
    // Two days for two dates are taken in order.
    const isInOrder =
      shape.kind === "date" && shapes.filter(({ kind }) => kind === "date").length === best.length;
    const one = isInOrder ? best[shapes.filter(({ kind }) => kind === "date").indexOf(shape)] : best[0];
    if (!one || claim === CLAIM.none || (best.length > 1 && !isInOrder)) continue;

    const options = optionsOf(one);
    const isPlace = typeof shape.value === "number" && claim !== CLAIM.labelled && shape.kind !== "sum";
    const option =
      options.find(({ value }) => isSame(value, shape.value)) ??
      (isPlace ? options[Number(shape.value) - 1] : undefined);
    const value = option?.value ?? valueFor(one.spec, shape);
    const { start, end } = shape;
    const isRejected = isRejectedAt(text, start, one);
    if (value !== null) mentions.push({ name: one.spec.name, value, start, end, isRejected, claim });
  }
  return mentions;
}

/** Wherever a text, as `readablePart` gives it, names one of these values. Free text is not among them. */
export function mentionsIn(
  text: string,
  wanted: Wanted[],
  asked: string | null,
  now = new Date(),
): Mention[] {
  const shapes = shapesIn(text, now);
  const shaped = byShape(text, shapes, wanted, asked);
  return wanted.flatMap((one) => {
    const { name } = one.spec;
    const all = shaped.filter((mention) => mention.name === name);
    const isOption = ({ value }: Mention): boolean => optionsOf(one).some((option) => option.value === value);
    // Only someone who has seen the list can point into it.
    const placed =
      name === asked || (one.current !== null && asked === null) ? byPlace(text, shapes, one) : [];
    const labelled = byLabel(text, shapes, one, now);
    // The 49 in "the 49 one" is a word of a label, and no id.
    const own = all.filter(
      (mention) =>
        isOption(mention) ||
        mention.claim >= CLAIM.labelled ||
        !labelled.some((other) => overlaps(mention, other)),
    );
    const direct = [...own, ...placed];
    if (direct.some(({ isRejected }) => !isRejected)) {
      const isPlain = own.some(({ claim, isRejected }) => claim >= CLAIM.labelled && !isRejected);
      const isAside = (mention: Mention): boolean =>
        isPlain &&
        !isOption(mention) &&
        own.some(
          (each) =>
            each === mention &&
            each.claim < CLAIM.labelled &&
            String(each.value).length < FEWEST_DIGITS_OF_ID,
        );
      return direct.filter((mention) => !isAside(mention));
    }
    return [...direct, ...labelled];
  });
}

/** The one value that is meant for each name. Beside a new one, the value so far is only being corrected. */
export function valuesAmong(mentions: Mention[], wanted: Wanted[]): Values {
  const values: Values = {};
  for (const { spec, current } of wanted) {
    const meant = new Set(
      mentions.filter(({ name, isRejected }) => name === spec.name && !isRejected).map(({ value }) => value),
    );
    if (meant.size > 1 && current !== null) meant.delete(current);
    const [value] = meant;
    if (value !== undefined && meant.size === 1) values[spec.name] = value;
  }
  return values;
}

export function isFreeText(wanted: Wanted): boolean {
  return wanted.spec.type === "text" && optionsOf(wanted).length === 0;
}

/** The values that a message gives. `asked` names the one that its writer was just asked for. */
export function readValues(
  message: string,
  wanted: Wanted[],
  asked: string | null,
  now = new Date(),
): Values {
  const text = readablePart(message);
  const question = wanted.find(({ spec }) => spec.name === asked);
  if (question && isFreeText(question)) return text ? { [question.spec.name]: text } : {};
  return valuesAmong(mentionsIn(text, wanted, asked, now), wanted);
}

/** What a model gives for a value, in its usual form. Null if it is not of the type, or not among the choices. */
export function checkedValue(spec: ValueSpec, given: unknown): Value | null {
  if (typeof given !== "string" && typeof given !== "number") return null;
  const written = String(given).trim();
  const value = ofType(spec.type, written);
  if (!spec.choices) return value;
  const choice =
    spec.choices.find((one) => isSame(one.value, value ?? written)) ??
    spec.choices.find(({ label }) => isSame(label, written));
  return choice?.value ?? null;
}
