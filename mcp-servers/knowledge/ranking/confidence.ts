import type { WordMatch } from "./word-match.ts";

/** Whether a page probably holds the answer, going by its words. */
export function isConvincing(match: WordMatch): boolean {
  return (match.queryInPage + match.queryInPassage) / 2 >= 0.5;
}
