import type { Undecidable } from "../../src/domain/confirmations.ts";
import type { Intent, IntentClassifier, ScoredIntent } from "../../src/domain/intent.ts";
import type { Action, Content, Press } from "../../src/domain/message.ts";
import type { ReplyPart } from "../../src/domain/reply.ts";
import type { ToolSession } from "../../src/tools/session.ts";
import { readConsent, type YesOrNo } from "./understand/consent.ts";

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
const VERDICTS: Partial<Record<YesOrNo["answer"], Action>> = { yes: "choose_1", no: "choose_2" };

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
  const { id } = await tools.confirmations.offerChoice({ ...choice });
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
  const stored = await tools.confirmations.choose(press.id);
  if (typeof stored === "string") return { obstacle: stored };
  const { text, options } = stored as unknown as Choice;
  const option = options[index];
  return option
    ? { request: { intent: option.intent, topic: option.topic, confidence: 1 }, content: { text } }
    : { obstacle: "unknown" };
}

/** What words say of a fix: Solved, Open a ticket, or neither. With a model, a yes or a no may answer its own question. */
function verdictIn(text: string, classifier: IntentClassifier, hasModel: boolean): Action | null {
  const consent = readConsent(text);
  if (consent && !consent.rest) return hasModel ? null : (VERDICTS[consent.answer] ?? null);
  const { intents, urgent } = classifier.classify(consent?.rest ?? text);
  const isMoreOfIt = !urgent && intents.every(({ intent }) => intent === "report_problem");
  return isMoreOfIt ? "choose_2" : null;
}

/** The choice that a message makes: by a button, or by saying in words whether the fix just offered worked. */
export async function choiceIn(
  content: Content,
  tools: ToolSession,
  classifier: IntentClassifier,
  hasModel: boolean,
): Promise<Chosen | null> {
  const { press, text } = content;
  if (press || !text) return takeChoice(tools, press);
  const action = verdictIn(text, classifier, hasModel);
  if (!action) return null;

  const isFix = ({ options }: Choice): boolean => options.some(({ topic }) => topic === "solved");
  const offered = (await tools.confirmations.pending()).findLast(
    ({ kind, isJustAsked, args }) => kind === "choice" && isJustAsked && isFix(args as unknown as Choice),
  );
  const chosen = offered ? await takeChoice(tools, { action, id: offered.id }) : null;
  return chosen && "content" in chosen
    ? { ...chosen, content: { ...content, text: `${chosen.content.text}\n${text}` } }
    : chosen;
}
