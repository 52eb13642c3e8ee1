import type { ValueOption } from "../../../../src/domain/procedures.ts";
import { isStopWord } from "../../../../src/domain/words.ts";
import { stemOf } from "../../../../src/models/classifier/words.ts";
import { isListed, REJECTING } from "../../../../src/models/procedure-words.ts";
import { anyOf, isValueWord, monthNamedBy } from "../../../../src/models/value-words.ts";
import { partsOfDay } from "./days.ts";
import { literalsIn, overlaps } from "./literals.ts";
import { mended, saysLittle } from "./terms.ts";
import type { Literal, Mention, Span, Wanted } from "./types.ts";

/** A word or a literal, as it is compared with those of a label. */
interface Piece extends Span {
  key: string;
}

export const WORD = /[\p{L}\p{N}]+(?:['’]\p{L}+)?/gu;
const CLAUSE_END = new RegExp(String.raw`[,;!?\n]|(?<!\b${anyOf("abbreviations")})\.\s`, "i");
const LOOK_BACK = 60;

export function optionsOf({ options, spec }: Wanted): ValueOption[] {
  return options ?? spec.choices ?? [];
}

export function shownOptions(wanted: Wanted): ValueOption[] {
  return optionsOf(wanted).slice(0, wanted.listed);
}

export function plainWords(text: string): string[] {
  return (text.toLowerCase().match(WORD) ?? []).map((word) => word.replace(/['’]/, ""));
}

/** The words of the same clause before a place, nearest first. */
export function wordsBefore(text: string, at: number): string[] {
  const clauses = text.slice(Math.max(at - LOOK_BACK, 0), at).split(CLAUSE_END);
  return plainWords(clauses.at(-1) ?? "").reverse();
}

export function wordAfter(text: string, at: number): string | undefined {
  return /^(?: +|-)(\p{L}+)/u.exec(text.slice(at, at + LOOK_BACK))?.[1]?.toLowerCase();
}

/** Whether a word says what the value is, as "order" does of an order number. */
export function isLabelWord({ spec }: Wanted, word: string | undefined): boolean {
  if (!word || isListed(word, "linking") || isStopWord(word)) return false;
  // "I ordered 2" has a verb, and no order's number.
  if (word.endsWith("ed")) return false;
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

/** "February" as it is compared with the day in a label. */
function monthKey(text: string, word: string, { start, end }: Span): string | null {
  const month = monthNamedBy(word);
  const isPlain =
    !isValueWord(word, "doubtful months") ||
    text.slice(0, start).trim() + text.slice(end).replace(/\W/g, "") === "" ||
    wordAfter(text, end) === "one" ||
    isValueWord(wordsBefore(text, start)[0], "during");
  return month && isPlain ? `month ${month}` : null;
}

function piecesOf(text: string, literals: Literal[], expected = new Set<string>()): Piece[] {
  // "The blue one" has no number.
  const figures = literals.filter(({ kind, written }) => kind === "date" || /[\d@]/.test(written));
  const words = [...text.matchAll(WORD)]
    .map(({ 0: word, index }) => ({ word: plainWords(word).join(), start: index, end: index + word.length }))
    .filter((one) => one.word !== "one" && !figures.some((literal) => overlaps(one, literal)))
    .flatMap(({ word, ...place }) => {
      // A dog may be called April, so the word counts as itself too.
      const keys = [monthKey(text, word, place), isStopWord(word) ? null : stemOf(mended(word, expected))];
      return keys.flatMap((key) => (key === null ? [] : { ...place, key }));
    });
  return [
    ...words,
    ...figures.map(({ value, partOfDay, start, end }) => ({
      key: partOfDay ?? String(value).toLowerCase(),
      start,
      end,
    })),
  ].sort((a, b) => a.start - b.start);
}

/**
 * The options that a text names by words of their labels. One whose words are all among another's is not named.
 * What is `taken` gives another value.
 */
export function byLabel(
  text: string,
  literals: Literal[],
  wanted: Wanted,
  { isShown, taken, now }: { isShown: boolean; taken: Span[]; now: Date },
): Mention[] {
  const options = optionsOf(wanted).map(({ value, label }) => {
    const words = typeof value === "string" && !/\d/.test(value) ? `${label} ${value}` : label;
    const own = literalsIn(words, now);
    const written = piecesOf(words, own).map(({ key }) => key);
    const days = own.filter(({ kind }) => kind === "date").map((day) => String(day.value));
    const ofDays = days.flatMap((day) => [day, ...Object.values(partsOfDay(day))]);
    return { value, words, written, keys: new Set([...written, ...ofDays]) };
  });
  if (options.length === 0) return [];
  // In "move it to February" the month is the new one, and picks nothing.
  const pointsByMonth = ({ start, end }: Span): boolean => {
    const after = wordAfter(text, end);
    if (after === "one" || isLabelWord(wanted, after)) return true;
    const [before, earlier] = wordsBefore(text, start);
    if (isValueWord(before, "during") && (earlier === "one" || isLabelWord(wanted, earlier))) return true;
    return isShown && wanted.current === null && !isListed(before, "leading");
  };
  const isTelling = ({ key, start, end }: Piece): boolean =>
    !taken.some((span) => overlaps(span, { start, end })) &&
    !isLabelWord(wanted, text.slice(start, end).toLowerCase()) &&
    (!key.startsWith("month ") || pointsByMonth({ start, end })) &&
    (isShown || !saysLittle(text.slice(start, end).toLowerCase())) &&
    (options.length === 1 || !options.every(({ keys }) => keys.has(key)));
  const pieces = piecesOf(text, literals, new Set(options.flatMap(({ words }) => plainWords(words)))).filter(
    isTelling,
  );

  const named = options.flatMap(({ value, written, keys }) => {
    const own = pieces.filter(({ key }) => keys.has(key));
    const [first] = own;
    if (!first) return [];
    const end =
      own.findLast((piece, at) => pieces.indexOf(piece) === pieces.indexOf(first) + at)?.end ?? first.end;
    const isRejected = isRejectedAt(text, first.start, wanted);
    return {
      own,
      isWhole: written.every((key) => own.some((piece) => piece.key === key)),
      mention: { name: wanted.spec.name, value, start: first.start, end, isRejected },
    };
  });
  return named
    .filter(({ own, isWhole }) => {
      const rivals = named.filter((other) => own.every((piece) => other.own.includes(piece)));
      return !rivals.some((other) => other.own.length > own.length || (other.isWhole && !isWhole));
    })
    .map(({ mention }) => mention);
}
