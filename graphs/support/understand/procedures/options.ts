import type { Value, ValueOption } from "../../../../src/domain/procedures.ts";
import { isStopWord } from "../../../../src/domain/words.ts";
import { stemOf } from "../../../../src/models/classifier/words.ts";
import { isListed, placeNamedBy, REJECTING } from "../../../../src/models/procedure-words.ts";
import { overlaps, type Shape, shapesIn } from "./shapes.ts";
import { mended } from "./terms.ts";
import type { Wanted } from "./types.ts";

/** A place where a text names a value. */
export interface Mention {
  name: string;
  value: Value;
  start: number;
  end: number;
  /** As in "not 1042". */
  isRejected: boolean;
}

/** A word or a shape, as it is compared with those of a label. */
interface Piece {
  key: string;
  start: number;
  end: number;
}

const WORD = /[\p{L}\p{N}]+(?:['’]\p{L}+)?/gu;
const LOOK_BACK = 60;

export function isSame(a: Value | null, b: Value | null): boolean {
  return String(a).toLowerCase() === String(b).toLowerCase();
}

export function optionsOf({ options, spec }: Wanted): ValueOption[] {
  return options ?? spec.choices ?? [];
}

function plainWords(text: string): string[] {
  return (text.toLowerCase().match(WORD) ?? []).map((word) => word.replace(/['’]/, ""));
}

/** The words of the same clause before a place, nearest first. */
export function wordsBefore(text: string, at: number): string[] {
  const clauses = text.slice(Math.max(at - LOOK_BACK, 0), at).split(/[,;!?\n]|(?<!\b(?:no|nr|ref))\.\s/i);
  return plainWords(clauses.at(-1) ?? "").reverse();
}

export function wordAfter(text: string, at: number): string | undefined {
  return /^ +(\p{L}+)/u.exec(text.slice(at, at + LOOK_BACK))?.[1]?.toLowerCase();
}

/** Whether a word says what the value is, as "order" does of an order number. */
export function isLabelWord({ spec }: Wanted, word: string | undefined): boolean {
  if (!word || isListed(word, "linking") || isStopWord(word)) return false;
  return plainWords(`${spec.label} ${spec.name}`).some((own) => stemOf(own) === stemOf(word));
}

export function isRejectedAt(text: string, at: number, wanted: Wanted): boolean {
  const before = wordsBefore(text, at);
  for (const [skipped, word] of before.entries()) {
    if (REJECTING.some((cue) => cue.toReversed().every((part, back) => before[skipped + back] === part)))
      return true;
    if (!isListed(word, "linking") && !isLabelWord(wanted, word)) break;
  }
  return false;
}

function piecesOf(text: string, shapes: Shape[], expected = new Set<string>()): Piece[] {
  // "The blue one" has no number.
  const figures = shapes.filter(({ kind, written }) => kind === "date" || /[\d@]/.test(written));
  const words = [...text.matchAll(WORD)]
    .map(({ 0: word, index }) => ({ word: plainWords(word).join(), start: index, end: index + word.length }))
    .filter(
      (one) => !isStopWord(one.word) && one.word !== "one" && !figures.some((shape) => overlaps(one, shape)),
    )
    .map(({ word, ...place }) => ({ ...place, key: stemOf(mended(word, expected)) }));
  return [
    ...words,
    ...figures.map(({ value, start, end }) => ({ key: String(value).toLowerCase(), start, end })),
  ].sort((a, b) => a.start - b.start);
}

/** The options that a text names by words of their labels. One whose words are all among another's is not named. */
export function byLabel(text: string, shapes: Shape[], wanted: Wanted, now: Date): Mention[] {
  const options = optionsOf(wanted).map(({ value, label }) => {
    const words = typeof value === "string" && !/\d/.test(value) ? `${label} ${value}` : label;
    return { value, words, keys: new Set(piecesOf(words, shapesIn(words, now)).map(({ key }) => key)) };
  });
  if (options.length === 0) return [];
  const isTelling = ({ key, start, end }: Piece): boolean =>
    !isLabelWord(wanted, text.slice(start, end).toLowerCase()) &&
    (options.length === 1 || !options.every(({ keys }) => keys.has(key)));
  const pieces = piecesOf(text, shapes, new Set(options.flatMap(({ words }) => plainWords(words)))).filter(
    isTelling,
  );

  const named = options.flatMap(({ value, keys }) => {
    const own = pieces.filter(({ key }) => keys.has(key));
    const [first] = own;
    if (!first) return [];
    const end =
      own.findLast((piece, at) => pieces.indexOf(piece) === pieces.indexOf(first) + at)?.end ?? first.end;
    const isRejected = isRejectedAt(text, first.start, wanted);
    return { own, mention: { name: wanted.spec.name, value, start: first.start, end, isRejected } };
  });
  const isOutdone = (own: Piece[]): boolean =>
    named.some((other) => other.own.length > own.length && own.every((piece) => other.own.includes(piece)));
  return named.filter(({ own }) => !isOutdone(own)).map(({ mention }) => mention);
}

/** "The second one" and "the last". */
export function byPlace(text: string, shapes: Shape[], wanted: Wanted): Mention[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index: start }) => {
    const end = start + word.length;
    const place = placeNamedBy(word.toLowerCase());
    const option = place && optionsOf(wanted).at(place > 0 ? place - 1 : place);
    if (!option || shapes.some((shape) => overlaps(shape, { start, end }))) return [];
    const [before] = wordsBefore(text, start);
    const after = wordAfter(text, end);
    // "One second" asks for time, and "my last order" is the newest, wherever it is listed.
    const isInList = before === undefined || before === "the" || after === "one";
    if (!isInList || (after && !isListed(after, "listed") && !isLabelWord(wanted, after))) return [];
    return {
      name: wanted.spec.name,
      value: option.value,
      start,
      end,
      isRejected: isRejectedAt(text, start, wanted),
    };
  });
}
