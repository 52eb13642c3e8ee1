import type { PagePart } from "./page-types.ts";
import type { Paged } from "./paged.ts";

/**
 * What an answer is made from: a letter and an id. `p`, `m` and `e` are entries of a timeline or a conversation,
 * `g` is a gap, `d` a draft, and `a` a saved answer that is being edited.
 */
export type AnswerSource = string;

/** As it is typed. The questions are one on each line, and the answer is Markdown. */
export interface TypedAnswer {
  questions: string;
  answer: string;
}

/** What would be public, and what a lead should know first. */
export interface AnswerReview {
  questions: string[];
  body: PagePart[];
  problem: string | null;
  notes: string[];
  /** Sent back with the answer, which is refused if what it would replace has changed since. */
  version: string;
}

export interface SavedAnswerRow {
  id: number;
  questions: string[];
  body: PagePart[];
  savedBy: string | null;
  savedAt: string;
}

export type SavedAnswersPage = Paged<SavedAnswerRow>;
