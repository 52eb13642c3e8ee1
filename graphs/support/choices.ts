import type { Intent, IntentClassifier, ScoredIntent } from "../../src/domain/intent.ts";
import type { Action, Content, Press } from "../../src/domain/message.ts";
import type { ReplyPart } from "../../src/domain/reply.ts";
import type { Undecidable } from "../../src/tools/confirmations.ts";
import type { ToolSession } from "../../src/tools/session.ts";
import { readConsent } from "./consent.ts";

// A choice is a set of buttons, of which one can be pressed, once. Each reads the message again as one request.

export interface Option extends Pick<ScoredIntent, "intent" | "topic"> {
  label: string;
}

export interface Choice {
  /** The message that the choice is about. */
  text: string;
  options: Option[];
}

const CHOOSING: Action[] = ["choose_1", "choose_2", "choose_3"];

export const A_PERSON: Option = { label: "Talk to a person", intent: "human", topic: "request" };
export const FEEDBACK: Option[] = [
  { label: "Helpful", intent: "small_talk", topic: "helpful" },
  { label: "Not helpful", intent: "question", topic: "unhelpful" },
];

const LABELS: Partial<Record<Intent, string>> = {
  account_info: "See account details",
  ticket_status: "See tickets",
  update_contact: "Change contact details",
  report_problem: "Report a problem",
  billing_dispute: "Dispute a charge",
  change_plan: "Change the plan",
};

export function fixOptions({ topic }: ScoredIntent): Option[] {
  return [
    { label: "Solved", intent: "small_talk", topic: "solved" },
    { label: "Open a ticket", intent: "report_problem", topic },
  ];
}

/** The classifier's guess, a problem, and a person. None when it has no guess worth putting to the asker. */
export function clarifyingOptions(guess: ScoredIntent): Option[] {
  const named = [guess, { intent: "report_problem" as const, topic: "fault" }].flatMap(
    ({ intent, topic }) => {
      const label = LABELS[intent];
      return label ? [{ label, intent, topic }] : [];
    },
  );
  if (guess.intent === "human") return [A_PERSON, ...named];
  return LABELS[guess.intent] ? [...named.slice(0, guess.intent === "report_problem" ? 1 : 2), A_PERSON] : [];
}

export async function offerChoice(tools: ToolSession, choice: Choice): Promise<ReplyPart> {
  const { id } = await tools.offerChoice({ ...choice });
  const buttons = CHOOSING.flatMap((action, index) =>
    choice.options.slice(index, index + 1).map(({ label }) => ({ label, press: { action, id } })),
  );
  return { type: "buttons", buttons };
}

export type Chosen = { request: ScoredIntent; content: Content } | { obstacle: Undecidable };

/** Uses up the choice that a press belongs to. Null for any other press. */
async function takeChoice(tools: ToolSession, press: Press | undefined): Promise<Chosen | null> {
  const index = press ? CHOOSING.indexOf(press.action) : -1;
  if (!press || index === -1) return null;
  const stored = await tools.choose(press.id);
  if (typeof stored === "string") return { obstacle: stored };
  const { text, options } = stored as unknown as Choice;
  const option = options[index];
  return option
    ? { request: { intent: option.intent, topic: option.topic, confidence: 1 }, content: { text } }
    : { obstacle: "unknown" };
}

/** The choice that a message makes: by a button, or by saying in words that the fix just offered did not work. */
export async function choiceIn(
  content: Content,
  tools: ToolSession,
  classifier: IntentClassifier,
): Promise<Chosen | null> {
  const { press, text } = content;
  if (press || !text) return takeChoice(tools, press);
  const { intents, sure, urgent } = classifier.classify(text);
  const [best, ...others] = intents;
  const saysNo = readConsent(text)?.answer === "no";
  const isMoreOfIt =
    others.length === 0 && !urgent && (sure ? best?.intent === "report_problem" : !text.includes("?"));
  if (!saysNo && !isMoreOfIt) return null;

  const isFix = ({ options }: Choice): boolean => options.some(({ topic }) => topic === "solved");
  const offered = (await tools.pending()).findLast(
    ({ kind, isLatest, args }) => kind === "choice" && isLatest && isFix(args as unknown as Choice),
  );
  const chosen = offered ? await takeChoice(tools, { action: "choose_2", id: offered.id }) : null;
  return chosen && "content" in chosen
    ? { ...chosen, content: { ...content, text: `${chosen.content.text}\n${text}` } }
    : chosen;
}
