import { distance } from "fastest-levenshtein";
import { respell } from "../../../../src/domain/spelling.ts";
import { isStopWord } from "../../../../src/domain/words.ts";
import { isPlainWord, stemOf } from "../../../../src/models/classifier/words.ts";
import {
  type Expression,
  expressionsFrom,
  GAP,
  isKnownWord,
  isListed,
  isOrdinary,
  isVague,
  looseSensesOf,
} from "../../../../src/models/procedure-words.ts";

/** A word or an expression that says what a text is about. */
export interface Term {
  /** The stem, or those of an expression. */
  key: string;
  /** Where its words stand. */
  places: number[];
  senses: string[];
  looseSenses: string[];
  isAction: boolean;
  /** It could be said of any subject. */
  isOrdinary: boolean;
}

export const LIKENESS = { same: 1, synonym: 0.9, loose: 0.7 };

const LONGEST_GAP = 3;
const SHORTEST_MENDED = 4;

/** Where the parts stand, if the stems go on that way from `at`. */
function placesOf([part, ...rest]: string[], stems: string[], at: number): number[] | null {
  if (part === undefined) return [];
  if (part !== GAP) {
    const later = stems[at] === part ? placesOf(rest, stems, at + 1) : null;
    return later && [at, ...later];
  }
  for (let skipped = 0; skipped <= LONGEST_GAP; skipped++) {
    const later = placesOf(rest, stems, at + skipped);
    if (later) return later;
  }
  return null;
}

function longestAt(stems: string[], at: number): { expression: Expression; places: number[] }[] {
  const found = expressionsFrom(stems[at] ?? "").flatMap((expression) => {
    const places = placesOf(expression.parts, stems, at);
    return places ? { expression, places } : [];
  });
  const most = Math.max(...found.map(({ places }) => places.length));
  return found.filter(({ places }) => places.length === most);
}

export function saysLittle(word: string): boolean {
  return !isPlainWord(word) || isStopWord(word) || isListed(word, "filler") || isVague(stemOf(word));
}

/** The terms among words as `toWords` gives them, in order. */
export function termsOf(words: string[]): Term[] {
  const stems = words.map((word) => (isListed(word, "negations") ? "not" : stemOf(word)));
  const terms: Term[] = [];
  const taken = new Set<number>();
  for (const [at, word] of words.entries()) {
    const found = longestAt(stems, at);
    if (taken.has(at) || (found.length === 0 && saysLittle(word))) continue;
    const places = found[0]?.places ?? [at];
    for (const place of places) taken.add(place);
    const key = places.map((place) => stems[place]).join(" ");
    terms.push({
      key,
      places,
      senses: found.map(({ expression }) => expression.sense),
      looseSenses: looseSensesOf(key),
      isAction: found.some(({ expression }) => expression.isAction),
      isOrdinary: found.length === 0 ? isOrdinary(key) : places.length === 1 && saysLittle(word),
    });
  }
  return terms;
}

export function likeness(a: Term, b: Term): number {
  if (a.key === b.key) return LIKENESS.same;
  if (a.senses.some((sense) => b.senses.includes(sense))) return LIKENESS.synonym;
  return a.looseSenses.some((sense) => b.looseSenses.includes(sense)) ? LIKENESS.loose : 0;
}

/** The expected word that an unknown one is a slip for, or else the word itself. */
export function mended(word: string, expected: Set<string>): string {
  if (word.length < SHORTEST_MENDED || expected.has(word) || saysLittle(word) || isKnownWord(word))
    return word;
  const respelt = respell(word, { has: (one) => expected.has(one) || isKnownWord(one) });
  if (respelt !== word) return respelt;
  const isNear = (one: string): boolean =>
    one.length > SHORTEST_MENDED &&
    one[0] === word[0] &&
    stemOf(one) !== stemOf(word) &&
    distance(one, word) === 1;
  return [...expected].find(isNear) ?? word;
}
