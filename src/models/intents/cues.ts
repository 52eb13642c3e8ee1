import { isNegated, toWords } from "../classifier/words.ts";

const NEGATION_REACH = 3;

/** Tells whether some words hold one of these cues, word for word and not negated. */
export function cueFinder(cues: string[]): (words: string[]) => boolean {
  const byFirstWord = new Map<string, string[][]>();
  for (const cue of cues.map(toWords)) {
    const first = cue[0] ?? "";
    byFirstWord.set(first, [...(byFirstWord.get(first) ?? []), cue]);
  }
  return (words) =>
    words.some(
      (word, start) =>
        byFirstWord.get(word)?.some((cue) => cue.every((cueWord, at) => words[start + at] === cueWord)) &&
        !isNegated(words, start, NEGATION_REACH),
    );
}
