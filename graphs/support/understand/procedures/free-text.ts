import { isValueWord } from "../../../../src/models/value-words.ts";
import { isLabelWord, optionsOf, WORD } from "./options.ts";
import type { Wanted } from "./types.ts";

export function isFreeText(wanted: Wanted): boolean {
  return wanted.spec.type === "text" && optionsOf(wanted).length === 0;
}

/** What follows the value's name in "change the reason to travel" and "reason: travel". */
export function newWordsFor(wanted: Wanted, text: string): string | null {
  const words = [...text.matchAll(WORD)].map(({ 0: word, index }) => ({ word: word.toLowerCase(), index }));
  const isName = (at: number): boolean => isLabelWord(wanted, words[at]?.word);
  const nameEnd = words.findIndex((_, at) => isName(at) && !isName(at + 1));
  const name = words[nameEnd];
  const first = words.slice(nameEnd + 1).find(({ word }) => !isValueWord(word, "introducing"));
  if (!name || !first) return null;
  const between = text.slice(name.index + name.word.length, first.index);
  return /[\p{L}:]/u.test(between) ? text.slice(first.index).replace(/\?+$/, "") : null;
}
