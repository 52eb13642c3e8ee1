import { type Antecedent, INTENTS, type Intent } from "../../domain/intent.ts";

/** The first topic of each takes the phrases that an operator lists directly under the intent. */
const TOPICS: Record<Intent, readonly string[]> = {
  account_info: ["record", "list", "privacy"],
  update_contact: ["email", "phone", "name", "other", "status"],
  ticket_status: ["list", "one", "news", "when", "priority", "owner", "reference", "next", "close"],
  report_problem: ["access", "outage", "fault", "again", "security", "ticket"],
  billing_dispute: ["double_charge", "wrong_amount", "unknown_charge", "refund", "question"],
  change_plan: ["upgrade", "downgrade", "cancel", "other", "leaving"],
  human: ["request"],
  question: ["general", "task", "integration", "own_plan", "suggestion"],
  small_talk: [
    "greeting",
    "lead_in",
    "thanks",
    "goodbye",
    "about_bot",
    "acknowledge",
    "chat",
    "solved",
    "wait",
    "wishes",
    "annoyed",
  ],
  report: ["counts"],
};

/** These lead to something else than their intent does, so they must win by themselves. */
const OWN_GROUPS: Record<string, string> = {
  privacy: "privacy",
  security: "security",
  leaving: "leaving",
  suggestion: "suggestion",
  solved: "solved",
  close: "solved",
  annoyed: "annoyed",
};

/** One class that the model tells apart from the others. */
export interface Label {
  /** Where its phrases are in the files. */
  section: Intent | "aside" | "follow_up";
  heading: string;
  /** What a message made of nothing else is reported as. */
  intent: Intent;
  topic: string;
  /** The labels of a group are weighed together first, so that doubt between them does not count against it. */
  group: string;
  /** It is considered only after this. */
  follows?: Antecedent;
}

function followUp(heading: string, follows: Antecedent, intent: Intent, topic: string, group = topic): Label {
  return { section: "follow_up", heading, follows, intent, topic, group };
}

function aside(heading: string, intent: Intent, topic: string, group: string = intent): Label {
  return { section: "aside", heading, intent, topic, group };
}

export const LABELS: readonly Label[] = [
  ...INTENTS.flatMap((intent) =>
    TOPICS[intent].map((topic) => ({
      section: intent,
      heading: topic,
      intent,
      topic,
      group: OWN_GROUPS[topic] ?? intent,
    })),
  ),
  // Without classes of their own, the sentences around a request would each be forced into an intent.
  aside("introduction", "account_info", "record"),
  aside("background", "question", "general", "background"),
  aside("denial", "small_talk", "acknowledge"),
  { ...aside("signature", "small_talk", "signature", "signature"), follows: "end of a request" },
  followUp("detail", "problem", "report_problem", "detail"),
  followUp("question", "problem", "question", "problem"),
  followUp("raise", "problem", "report_problem", "raise"),
  followUp("page", "page", "question", "follow_up", "question"),
  followUp("unhelpful", "page", "question", "unhelpful"),
  followUp("accept", "offer", "small_talk", "accept"),
  followUp("decline", "offer", "small_talk", "decline"),
  followUp("good", "rating request", "small_talk", "good"),
  followUp("bad", "rating request", "small_talk", "bad"),
  followUp("report", "report", "report", "follow_up", "report"),
];

/** The writer says what they do not mean, as in "I wasn't charged twice". */
export function isDenial(label: Label): boolean {
  return label.heading === "denial";
}

export function isBackground(label: Label): boolean {
  return label.heading === "background";
}

/** It asks for something, or tells us something to act on. */
export function isRequest({ section, group }: Label): boolean {
  return group === "solved" || (section !== "aside" && section !== "small_talk");
}
