import { isNegated, toWords } from "../classifier/words.ts";

// Punctuation counts only before a space, which leaves addresses and amounts whole.
const SENTENCE_END = /(?<=[.!?;])\s|\n/;
const PAUSE = /[,:]\s|\s[-–]\s|—/;
// Not where the same subject carries on, as in "customers who are active and have open tickets".
const CONJUNCTION = /\b(?:and|but|also|then|plus|so|otherwise|because)\s(?!(?:have|has|are|much)\s)/;
const SHORT_AND = /\s(?:n|nd|&|\+)\s(?!(?:have|has|are)\s)/;
// Where a question starts with no punctuation before it: "it never came can I speak to someone".
// After a question word it is one question: "in which cases can I get a refund".
const RUN_ON_QUESTION =
  /\s(?=(?:can|could) (?:i|you)\s)(?<!\b(?:how|where|when|what|which|why|who)\b[^.?!]{1,40})/;
const BOUNDARY = new RegExp(
  [SENTENCE_END, PAUSE, CONJUNCTION, SHORT_AND, RUN_ON_QUESTION].map(({ source }) => source).join("|"),
  "gi",
);

// Transcribed speech has no punctuation, so a long run of words is read through overlapping windows.
const LONGEST_CLAUSE_WORDS = 20;
const WINDOW_WORDS = 12;
const WINDOW_STRIDE = 6;

const TAIL_OPENERS = new Set(
  "please kindly need want can could who whom how is call connect get give send let".split(" "),
);
const LEADS_TO_VERB = new Set(["to", "i", "we", "you", "they", "ill", "will", "a", "the"]);
const MOST_TAILS = 3;
const SHORTEST_HEAD_WORDS = 3;
const TAIL_NEGATION_REACH = 3;

export interface Clause {
  words: string[];
  /** The words between it and the clause before, such as "and" and "also". */
  joint: string[];
  /** Where it stands in the text. */
  start: number;
  end: number;
}

/** The clauses of a text, in order. A line that a paste repeats is read once. */
export function splitClauses(text: string): Clause[] {
  const byText = new Map<string, Clause>();
  let start = 0;
  let joint: string[] = [];
  for (const { 0: boundary, index: end } of [...text.matchAll(BOUNDARY), { 0: "", index: text.length }]) {
    const written = text.slice(start, end);
    const words = toWords(written);
    if (words.length > 0 && !byText.has(written)) byText.set(written, { words, joint, start, end });
    joint = [...(words.length > 0 ? [] : joint), ...toWords(boundary)];
    start = end + boundary.length;
  }
  return [...byText.values()];
}

export function wordsIn(clauses: Clause[]): string[] {
  return clauses.flatMap(({ joint, words }, at) => (at === 0 ? words : [...joint, ...words]));
}

export function toWindows(words: string[]): string[][] {
  if (words.length <= LONGEST_CLAUSE_WORDS) return [];
  const windows: string[][] = [];
  for (let start = 0; start + WINDOW_STRIDE < words.length; start += WINDOW_STRIDE) {
    windows.push(words.slice(start, start + WINDOW_WORDS));
  }
  return windows;
}

/** Where a request may be tacked on with no punctuation, as in "my order is late please call". */
export function toTails(words: string[]): string[][] {
  return words
    .map((_, start) => start)
    .filter((start) => start >= SHORTEST_HEAD_WORDS && start < words.length - 1 && opensTail(words, start))
    .slice(-MOST_TAILS)
    .map((start) => words.slice(start, start + WINDOW_WORDS));
}

function opensTail(words: string[], at: number): boolean {
  // In "when I try to call anyone" the verb belongs to the words before it.
  if (LEADS_TO_VERB.has(words[at - 1] ?? "") && words[at] !== "want" && words[at] !== "need") return false;
  return TAIL_OPENERS.has(words[at] ?? "") && !isNegated(words, at, TAIL_NEGATION_REACH);
}

/** "If I upgrade" and "when I open my tickets" set the scene for a request without being one. */
export function isCondition([first, second]: string[]): boolean {
  return first === "if" || ((first === "when" || first === "after") && (second === "i" || second === "we"));
}
