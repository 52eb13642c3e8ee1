import { otherFormsOf } from "./word-forms.ts";

// Where a search's words stand in a text, for showing why it was found. Postgres decides what is found.

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`;
/** A run of a script without spaces, or else a word. */
const WORD = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, "gu");
/** It takes ø for o and ß for ss, and ignores case and accents. */
const LETTERS = new Intl.Collator("en", { sensitivity: "base" });
/** The same start of a word can be spelt with a few characters more or fewer. */
const LENGTH_DIFFERENCES = [0, 1, -1, 2, -2];
const LEAD_IN = 30;

export type Span = [start: number, end: number];

function matchedLength(word: string, sought: string): number {
  const lengths = LENGTH_DIFFERENCES.map((difference) => sought.length + difference);
  return lengths.find((length) => length > 0 && LETTERS.compare(word.slice(0, length), sought) === 0) ?? 0;
}

/** In order, and never overlapping. */
export function* matchesIn(text: string, search: string): Generator<Span> {
  const sought = (search.match(WORD) ?? []).sort((a, b) => b.length - a.length);
  if (sought.length === 0) return;
  const inRuns = new RegExp(sought.join("|"), "gu");
  const forms = new Set(sought.flatMap((word) => otherFormsOf(word.toLowerCase())));
  const lengths = new Map<string, number>();
  for (const { 0: word, 1: run, index } of text.matchAll(WORD)) {
    if (run) {
      for (const found of run.matchAll(inRuns))
        yield [index + found.index, index + found.index + found[0].length];
      continue;
    }
    if (forms.has(word.toLowerCase())) lengths.set(word, word.length);
    const length = lengths.get(word) ?? Math.max(...sought.map((one) => matchedLength(word, one)));
    lengths.set(word, length);
    if (length > 0) yield [index, index + Math.min(length, word.length)];
  }
}

export function hasMatch(text: string, search: string): boolean {
  return !matchesIn(text, search).next().done;
}

/** On one line, and from just before the first match if that would otherwise be out of sight. */
export function fromFirstMatch(text: string, search: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  const [first] = matchesIn(line, search);
  if (!first || first[0] < 2 * LEAD_IN) return line;
  const before = line.slice(first[0] - LEAD_IN, first[0]).replace(/^\S* |^[\uDC00-\uDFFF]/, "");
  return `…${before}${line.slice(first[0])}`;
}
