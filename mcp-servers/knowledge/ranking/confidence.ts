import type { WordMatch } from "./word-match.ts";

/** Above what one shared word can reach in a question of two, such as "policy" in "shipping policy". */
const THRESHOLD = 0.55;
const TITLE_WEIGHT = 0.2;
const EVIDENCE_WEIGHT = 0.15;
const MAX_EVIDENCE = 3;

/**
 * Whether a page probably holds the answer: mostly, how much of the question it covers. No page covers
 * a wordy question, so naming the page's title or sharing several rare words with it makes up for some.
 */
export function isConvincing({ queryInPage, queryInPassage, titleInQuery, evidence }: WordMatch): boolean {
  const coverage = (queryInPage + queryInPassage) / 2;
  const support = TITLE_WEIGHT * titleInQuery + EVIDENCE_WEIGHT * (Math.min(evidence, MAX_EVIDENCE) - 1);
  return coverage + support >= THRESHOLD;
}
