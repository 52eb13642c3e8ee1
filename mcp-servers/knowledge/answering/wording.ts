import { respell } from "../../../src/domain/spelling.ts";
import type { WordIndex } from "../ranking/word-index.ts";
import { termOf } from "../terms.ts";
import { isEveryday, isListed, isVague, writtenOut } from "./thesaurus.ts";

const PLAIN_WORD = /(?<![\p{L}\p{N}'’])[a-z]{4,20}(?![\p{L}\p{N}'’])/giu;
/** "429s" */
const PLURAL_FIGURE = /\b(\d{3})s\b/g;
/** In a shorter word, another vowel mostly makes another word. */
const SHORTEST_WITH_WRONG_VOWEL = 8;
const SHORTEST_HALF = 4;

/** "Calender" for "calendar", and "giftcard" for "gift card". */
function* variantsOf(word: string): Generator<string[]> {
  if (word.length >= SHORTEST_WITH_WRONG_VOWEL)
    for (const { index } of word.matchAll(/\B[aeiou]/g))
      for (const vowel of "aeiou") yield [word.slice(0, index) + vowel + word.slice(index + 1)];
  for (let at = SHORTEST_HALF; at <= word.length - SHORTEST_HALF; at++)
    yield [word.slice(0, at), word.slice(at)];
}

function corrected(word: string, words: WordIndex): string {
  const isOnPages = (one: string): boolean => words.has(termOf(one));
  if (isOnPages(word) || isEveryday(word) || isListed(word)) return word;
  const spellings = [words.spell(word), respell(word, { has: isEveryday })];
  const variant = [...variantsOf(word)].find((parts) =>
    parts.every((one) => isOnPages(one) && !isVague(one)),
  );
  return spellings.find((one) => one !== word) ?? variant?.join(" ") ?? word;
}

/** A message without its shorthand and slips, so that they are not taken for things that no page has. */
export function asPagesWrite(text: string, words: WordIndex): string {
  return writtenOut(text)
    .replace(PLURAL_FIGURE, "$1")
    .replace(PLAIN_WORD, (word) => corrected(word.toLowerCase(), words));
}
