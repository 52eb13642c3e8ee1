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
  /** The heading under that intent in the phrases file that fits best, such as `double_charge`. */
  topic: string;
  /** From 0 to 1. */
  confidence: number;
}

export interface Classification {
  /** Each thing the message asks for, best first. Never empty. */
  intents: ScoredIntent[];
  /** False when even the best intent is a guess. */
  sure: boolean;
  urgent: boolean;
}

export interface IntentClassifier {
  classify(text: string): Classification;
}
