import { toWords } from "./words.ts";

/** As examples write any words that none of them has, such as a name or a subject. */
const ANY_WORDS = "x";
const WORD = /[\p{L}\p{N}][\p{L}\p{N}'’@.&_-]*(?<![.'’-])|\?/gu;

/** A text as the examples would write it, and its words that they do not have. */
export function shapeOf(text: string, known: Set<string>): { shape: string; ownWords: string[] } {
  const words = text.match(WORD) ?? [];
  const isKnown = (word: string): boolean => word === "?" || toWords(word).every((part) => known.has(part));
  return {
    shape: words
      .map((word) => (isKnown(word) ? word : ANY_WORDS))
      .filter((word, at, all) => word !== ANY_WORDS || all[at - 1] !== ANY_WORDS)
      .join(" "),
    ownWords: words.filter((word) => !isKnown(word)).map((word) => word.replace(/['’]s$/, "")),
  };
}
