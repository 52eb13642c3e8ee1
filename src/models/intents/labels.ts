import { INTENTS, type Intent } from "../../domain/intent.ts";

const TOPICS: Record<Intent, readonly string[]> = {
  account_info: ["record", "list"],
  update_contact: ["email", "phone", "name", "other", "status"],
  ticket_status: ["list", "one", "news"],
  report_problem: ["access", "outage", "fault", "again"],
  billing_dispute: ["double_charge", "wrong_amount", "unknown_charge", "refund"],
  change_plan: ["upgrade", "downgrade", "cancel", "other"],
  human: ["request"],
  question: ["general", "task"],
  small_talk: ["greeting", "lead_in", "thanks", "goodbye", "about_bot", "acknowledge", "chat"],
  report: ["counts"],
};

/** One class that the model tells apart from the others. */
export interface Label {
  /** Where its phrases are in the file. */
  section: Intent | "aside";
  heading: string;
  /** What a message made of nothing else is reported as. */
  intent: Intent;
  topic: string;
}

export const LABELS: readonly Label[] = [
  ...INTENTS.flatMap((intent) =>
    TOPICS[intent].map((topic) => ({ section: intent, heading: topic, intent, topic })),
  ),
  // Without classes of their own, the sentences around a request would each be forced into an intent.
  { section: "aside", heading: "introduction", intent: "account_info", topic: "record" },
  { section: "aside", heading: "background", intent: "question", topic: "general" },
  { section: "aside", heading: "denial", intent: "small_talk", topic: "acknowledge" },
];

/** The writer says what they do not mean, as in "I wasn't charged twice". */
export function isDenial(label: Label): boolean {
  return label.heading === "denial";
}

export function isBackground(label: Label): boolean {
  return label.heading === "background";
}

export function isRequest(label: Label): boolean {
  return label.section !== "aside" && label.section !== "small_talk";
}
