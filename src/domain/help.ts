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
}

/** What became of a question that the help pages should have answered. */
export interface HelpOutcome {
  question: string;
  outcome: "unanswered" | "helpful" | "unhelpful";
}
