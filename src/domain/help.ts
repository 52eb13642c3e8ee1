/** A stretch of a help page that can be read by itself. */
export interface Passage {
  path: string;
  title: string;
  heading: string | null;
  url: string | null;
  /** Markdown. */
  text: string;
  /** For staff audiences only. */
  internal: boolean;
}

export interface Found {
  /** Best first, one for each page. */
  passages: Passage[];
  /** False when the pages probably do not hold the answer. */
  confident: boolean;
  /** The part of the first passage that answers, when that is not all of it. */
  excerpt?: string;
}

/** What is known of a question besides its words. */
export interface QuestionContext {
  /** The asker's earlier questions, oldest first. */
  earlier?: string[];
  /** The path of the page that was last quoted. */
  page?: string;
  /** A hint that the question cannot stand alone. */
  isFollowUp?: boolean;
  /** It reports a fault, which only a fix for that fault answers. */
  isProblem?: boolean;
}

/** What became of a question that the help pages should have answered. */
export interface HelpOutcome {
  question: string;
  outcome: "unanswered" | "helpful" | "unhelpful";
}

const COMMENT = "\nComment on the answer: ";

/** A question with what its asker typed beside their feedback, which so goes wherever the question does. */
export function withComment(question: string, comment: string): string {
  return comment ? `${question}${COMMENT}${comment}` : question;
}

export function withoutComment(question: string): string {
  return question.split(COMMENT)[0] ?? "";
}
