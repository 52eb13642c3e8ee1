import { isPlainWord } from "./words.ts";

/** Likely misspellings, each mapped to the word that was meant. */
export type Spellings = Map<string, string>;

// Shorter words are too often one slip away from another real word.
const SHORTEST_CORRECTED_WORD = 5;
const FEWEST_USES = 4;

/** Covers a dropped, a doubled and two swapped letters in the words that the phrases use often. */
export function learnSpellings(texts: string[][]): Spellings {
  const uses = new Map<string, number>();
  for (const word of texts.flat().filter(isPlainWord)) uses.set(word, (uses.get(word) ?? 0) + 1);

  const spellings: Spellings = new Map();
  for (const [word, count] of [...uses].sort((a, b) => b[1] - a[1])) {
    if (count < FEWEST_USES || word.length < SHORTEST_CORRECTED_WORD) continue;
    for (const slip of slipsOf(word)) {
      if (!uses.has(slip) && !spellings.has(slip)) spellings.set(slip, word);
    }
  }
  return spellings;
}

export function correctSpelling(spellings: Spellings, words: string[]): string[] {
  return words.map((word) => spellings.get(word) ?? word);
}

function* slipsOf(word: string): Generator<string> {
  // The first letter is rarely mistyped, and changing it tends to give a different word.
  for (let at = 1; at < word.length; at++) {
    const [before, letter, after] = [word.slice(0, at), word.charAt(at), word.slice(at + 1)];
    yield before + after;
    yield before + letter + letter + after;
    yield before + after.charAt(0) + letter + after.slice(1);
  }
}
