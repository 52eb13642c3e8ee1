import { toWords } from "./words.ts";

// Punctuation counts only before a space, which leaves addresses and amounts whole.
const SENTENCE_END = /(?<=[.!?;])\s|\n/;
const CLAUSE_END = /[,:]\s|\s[-–]\s|—|\b(?:and|but|also|then|plus|so|otherwise|because)\s/i;

// Transcribed speech has no punctuation, so a long run of words is read through overlapping windows.
const LONGEST_CLAUSE_WORDS = 20;
const WINDOW_WORDS = 12;
const WINDOW_STRIDE = 6;

/** The words of each clause of a text, in order. */
export function splitClauses(text: string): string[][] {
  const clauses = text.split(SENTENCE_END).flatMap((sentence) => sentence.split(CLAUSE_END));
  return [...new Set(clauses)].map(toWords).filter((words) => words.length > 0);
}

export function toWindows(words: string[]): string[][] {
  if (words.length <= LONGEST_CLAUSE_WORDS) return [];
  const windows: string[][] = [];
  for (let start = 0; start + WINDOW_STRIDE < words.length; start += WINDOW_STRIDE) {
    windows.push(words.slice(start, start + WINDOW_WORDS));
  }
  return windows;
}
