import { isPlainWord, toWords } from "./words.ts";

// Punctuation counts only before a space, which leaves addresses and amounts whole.
const SENTENCE_END = /(?<=[.!?;])\s|\n/;
const PAUSE = /[,:]\s|\s[-–]\s|—/;
// Not where the same subject carries on, as in "customers who are active and have open tickets".
const CONJUNCTION = /\b(?:and|but|also|then|plus|so|otherwise|because)\s(?!(?:have|has|are|much)\s)/;
// Where a question starts with no punctuation before it: "it never came can I speak to someone".
// After a question word it is one question: "in which cases can I get a refund".
const RUN_ON_QUESTION =
  /\s(?=(?:can|could) (?:i|you)\s)(?<!\b(?:how|where|when|what|which|why|who)\b[^.?!]{1,40})/;
const BOUNDARY = new RegExp(
  [SENTENCE_END, PAUSE, CONJUNCTION, RUN_ON_QUESTION].map(({ source }) => source).join("|"),
  "i",
);

// Transcribed speech has no punctuation, so a long run of words is read through overlapping windows.
const LONGEST_CLAUSE_WORDS = 20;
const WINDOW_WORDS = 12;
const WINDOW_STRIDE = 6;

/** The words of each distinct clause of a text, in order. */
export function splitClauses(text: string): string[][] {
  return [...new Set(text.split(BOUNDARY))].map(toWords).filter((words) => words.some(isPlainWord));
}

export function toWindows(words: string[]): string[][] {
  if (words.length <= LONGEST_CLAUSE_WORDS) return [];
  const windows: string[][] = [];
  for (let start = 0; start + WINDOW_STRIDE < words.length; start += WINDOW_STRIDE) {
    windows.push(words.slice(start, start + WINDOW_WORDS));
  }
  return windows;
}

/** "If I upgrade" and "when I open my tickets" set the scene for a request without being one. */
export function isCondition([first, second]: string[]): boolean {
  return first === "if" || ((first === "when" || first === "after") && (second === "i" || second === "we"));
}
