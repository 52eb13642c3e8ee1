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
  mainSenses: string[];
  looseSenses: string[];
  isAction: boolean;
  /** It could be said of any subject. */
  isOrdinary: boolean;
}

export const LIKENESS = { same: 1, synonym: 0.9, loose: 0.75 };

const LONGEST_GAP = 3;
const SHORTEST_MENDED = 4;

/** The stemmer makes "ad" of "added" and "adding". */
function stemFor(word: string): string {
  return /^add(?:ed|ing)$/.test(word) ? "add" : stemOf(word);
}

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

function termAt(words: string[], stems: string[], at: number): Term | null {
  const word = words[at] ?? "";
  const found = longestAt(stems, at);
  if (found.length === 0 && (saysLittle(word) || stems[at] === "not")) return null;
  const places = found[0]?.places ?? [at];
  const key = places.map((place) => stems[place]).join(" ");
  const expressions = found.map(({ expression }) => expression);
  return {
    key,
    places,
    senses: expressions.map(({ sense }) => sense),
    mainSenses: expressions.filter(({ isMain }) => isMain).map(({ sense }) => sense),
    looseSenses: looseSensesOf(key),
    isAction: expressions.some(({ isAction }) => isAction),
    isOrdinary: found.length === 0 ? isOrdinary(key) : places.length === 1 && saysLittle(word),
  };
}

/** "Hasn't been emptied" tells of a fault, and is one term, which "emptied" is not like. */
function faultAt(words: string[], stems: string[], at: number): Term | null {
  if (stems[at] !== "not" || isListed(words[at], "ordering") || isListed(words[at - 1], "ordering"))
    return null;
  let next = at + 1;
  while (isListed(words[next], "helping")) next++;
  const verb = next < words.length ? termAt(words, stems, next) : null;
  if (!verb) return null;
  const listed = longestAt(["not", stems[next] ?? ""], 0).map(({ expression }) => expression.sense);
  const senses = [...listed, ...verb.senses.map((sense) => `not ${sense}`)];
  const places = [...Array.from({ length: next - at }, (_, step) => at + step), ...verb.places];
  return {
    key: `not ${verb.key}`,
    places,
    senses,
    mainSenses: senses,
    looseSenses: [],
    isAction: false,
    isOrdinary: false,
  };
}

/** The terms among words as `toWords` gives them, in order. */
export function termsOf(words: string[]): Term[] {
  const stems = words.map((word) => (isListed(word, "negations") ? "not" : stemFor(word)));
  const terms: Term[] = [];
  const taken = new Set<number>();
  for (const at of words.keys()) {
    const term = taken.has(at) ? null : (termAt(words, stems, at) ?? faultAt(words, stems, at));
    for (const place of term?.places ?? []) taken.add(place);
    if (term) terms.push(term);
  }
  return terms;
}

/** "Don't want" may ask for a procedure or refuse it, which only the words around can tell. */
export function isWish({ isAction, key }: Term): boolean {
  return (isAction && key.startsWith("not ")) || key.endsWith(" mind");
}

/** How well a term of a message stands for one of a procedure's own. */
export function likeness(said: Term, own: Term): number {
  if (said.key === own.key) return LIKENESS.same;
  const share = (some: string[], others: string[]): boolean => some.some((sense) => others.includes(sense));
  // A verb with no main sense, such as "kill", is meant in any that it has.
  if (share(said.senses, own.mainSenses.length > 0 ? own.mainSenses : own.senses)) return LIKENESS.synonym;
  return share(said.looseSenses, own.looseSenses) ? LIKENESS.loose : 0;
}

/** Two words as one, where the procedure writes them so: "check out" and "checkout". */
export function joined(words: string[], expected: Set<string>): string[] {
  const all: string[] = [];
  for (const word of words) {
    if (all.length > 0 && expected.has(all.at(-1) + word)) all.push(all.pop() + word);
    else all.push(word);
  }
  return all;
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
