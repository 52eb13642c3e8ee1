export const INTENTS = [
  "account_info",
  "update_contact",
  "ticket_status",
  "report_problem",
  "billing_dispute",
  "change_plan",
  "human",
  "question",
  "small_talk",
  "report",
] as const;

export type Intent = (typeof INTENTS)[number];

export interface ScoredIntent {
  intent: Intent;
  /** The heading in the example phrases that fits best, such as `double_charge`. */
  topic: string;
  /** From 0 to 1. */
  confidence: number;
  /** The part of the message that asks for it. */
  words: string;
}

export interface Classification {
  /** Each thing the message asks for, best first. Never empty. */
  intents: [ScoredIntent, ...ScoredIntent[]];
  /** False when even the best intent is a guess. */
  sure: boolean;
  /** Most of its words are known, which gibberish and other languages are not. */
  isFamiliar: boolean;
  /** They are not, and the encoder has read it instead. */
  isByMeaning: boolean;
  urgent: boolean;
  /** It announces another matter, as "also" and "separate issue" do. */
  changesSubject: boolean;
}

/** What a message may follow on. Some things can be said only then: "chrome, latest" needs a problem to be about.
 * All that staff write follows on their work at the desk. */
export type Antecedent =
  "problem" | "page" | "offer" | "rating request" | "report" | "desk work" | "end of a request";

export interface IntentClassifier {
  classify(text: string, follows?: Antecedent[]): Classification;
  /** The same classifier, but one that reads this text by its meaning too, if an encoder is ready. */
  withMeaningOf(text: string): Promise<IntentClassifier>;
}
