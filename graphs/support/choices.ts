import { type Act, actOf } from "../../src/domain/acts.ts";
import type { Undecidable } from "../../src/domain/confirmations.ts";
import { withComment } from "../../src/domain/help.ts";
import type { Intent, ScoredIntent } from "../../src/domain/intent.ts";
import { ONLY_CANDIDATE } from "../../src/domain/memory.ts";
import type { Action, Content } from "../../src/domain/message.ts";
import type { Procedure } from "../../src/domain/procedures.ts";
import type { ReplyPart } from "../../src/domain/reply.ts";
import { wordCount } from "../../src/domain/text.ts";
import type { Template, Wording } from "../../src/domain/wording.ts";
import type { ToolSession } from "../../src/tools/session.ts";
import { pickIn } from "./recall/picks.ts";
import { readConsent } from "./understand/consent.ts";
import { readWithdrawal } from "./understand/procedures/withdrawal.ts";

// A choice is a set of buttons, of which one can be pressed, once. Each reads the message again as one act.

export interface Option extends Pick<ScoredIntent, "intent" | "topic"> {
  label: Template;
  ticketId?: number;
  /** Its title is on the button, in place of the label. */
  procedure?: Pick<Procedure, "name" | "title">;
  /** The procedure that waits for a lead, and that the choice is about. */
  runId?: string;
  /** Of an item from memory: what the question said of it, by which a typed answer may name it. */
  shown?: string;
}

interface Choice {
  /** The message that the choice is about. */
  text: string;
  options: Option[];
}

export const CHOOSING: Action[] = ["choose_1", "choose_2", "choose_3"];
/** A choice that begins with one of these was put as a question, which a yes or a no answers. */
const YES_TOPICS = ["solved", "close", "procedure"];
/** In words. */
const LONGEST_PICK = 10;
/** The message is read again, as if there were no procedures. */
export const NO_PROCEDURE = "no_procedure";

const A_PERSON: Option = { label: "label_person", intent: "human", topic: "request" };
export const FEEDBACK: Option[] = [
  { label: "label_helpful", intent: "small_talk", topic: "helpful" },
  { label: "label_unhelpful", intent: "question", topic: "unhelpful" },
];

const LABELS: Partial<Record<Intent, Template>> = {
  account_info: "label_account",
  ticket_status: "label_tickets",
  update_contact: "label_contact",
  report_problem: "label_problem",
  billing_dispute: "label_dispute",
  change_plan: "label_plan",
};

export function fixOptions({ topic }: Act): Option[] {
  return [
    { label: "label_solved", intent: "small_talk", topic: "solved" },
    { label: "label_open_ticket", intent: "report_problem", topic },
  ];
}

export function closingOptions(ticketId: number): Option[] {
  return [
    { label: "label_close", intent: "ticket_status", topic: "close", ticketId },
    { label: "label_keep_open", intent: "small_talk", topic: "kept_open" },
  ];
}

/** `isAnswered` when a page has gone before it, so that a no needs nothing more. */
export function procedureOptions({ name, title }: Procedure, isAnswered: boolean): Option[] {
  return [
    { label: "label_confirm", intent: "question", topic: "procedure", procedure: { name, title } },
    isAnswered
      ? { label: "label_no_thanks", intent: "small_talk", topic: "acknowledge" }
      : { label: "label_something_else", intent: "question", topic: NO_PROCEDURE },
  ];
}

export function withdrawalOptions(runId: string): Option[] {
  return [
    { label: "label_withdraw", intent: "question", topic: "withdraw", runId },
    { label: "label_keep_request", intent: "question", topic: "keep", runId },
  ];
}

/** The classifier's guess, a problem, and a person. None when it has no guess worth putting to the asker. */
export function clarifyingOptions({ intent, topic }: ScoredIntent): Option[] {
  const problem: Option = { label: "label_problem", intent: "report_problem", topic: "fault" };
  const label = LABELS[intent];
  if (intent === "human") return [A_PERSON, problem];
  if (!label || intent === "report_problem") return [];
  return [{ label, intent, topic: topic === "question" ? "refund" : topic }, problem, A_PERSON];
}

function isFeedback(options: Option[]): boolean {
  return options[0]?.topic === "helpful";
}

export async function offerChoice(choice: Choice, tools: ToolSession, wording: Wording): Promise<ReplyPart> {
  const { id } = await tools.confirmations.offerChoice({ ...choice });
  const buttons = CHOOSING.flatMap((action, index) =>
    choice.options
      .slice(index, index + 1)
      .map(({ label, procedure }) => ({ label: procedure?.title ?? wording(label), press: { action, id } })),
  );
  return { type: "buttons", buttons, ...(isFeedback(choice.options) && { isFeedback: true }) };
}

/** One of the options of a procedure's question, or whether to withdraw one that waits for a lead. */
export type RunChoice = { questionId: string; index: number } | { runId: string; withdraws: boolean };

export type Chosen = { act: Act; content: Content } | RunChoice | { obstacle: Undecidable };

/** Uses up the choice that a press belongs to. Null for any other press. Feedback may come with a comment. */
async function takeChoice(tools: ToolSession, content: Content): Promise<Chosen | null> {
  const { press, text: comment } = content;
  const index = press ? CHOOSING.indexOf(press.action) : -1;
  if (!press || index === -1) return null;
  const stored = await tools.confirmations.choose(press.id, content.isFeedback);
  if (typeof stored === "string") return { obstacle: stored };
  if (stored.kind === "question") return { questionId: stored.id, index };
  const { text, options } = stored.args as unknown as Choice;
  if (!options[index]) return { obstacle: "unknown" };
  const { intent, topic, ticketId = null, procedure, runId } = options[index];
  if (runId) return { runId, withdraws: topic === "withdraw" };
  const words = isFeedback(options) ? withComment(text, comment) : text;
  const started = procedure && { procedure: { name: procedure.name, values: {} } };
  return { act: actOf({ intent, topic, ticketId, words, ...started }), content: { text: words } };
}

/** The place of the option that words pick. */
function typedPick(text: string, options: Option[], hasModel: boolean): number | null {
  if (options[0]?.runId) {
    // A lone button stands beside another question, which any words are for.
    const answer = options.length > 1 ? readWithdrawal(text) : null;
    return answer && options.findIndex(({ topic }) => topic === answer);
  }
  const shown = options.flatMap((option) => option.shown ?? []);
  const picked = shown.length > 0 ? pickIn(text, shown) : null;
  const consent = readConsent(text);
  if (picked !== null || !consent || consent.rest || consent.answer === "praise") return picked;

  const topic = options[0]?.topic ?? "";
  // After a fix, "ok" only means "I'll try it", and with a model a yes or a no may answer its own question.
  const isInDoubt = topic === "solved" && (hasModel || consent.answer === "mild yes");
  const takesYes = YES_TOPICS.includes(topic) || topic.startsWith(ONLY_CANDIDATE);
  if (!takesYes || isInDoubt) return null;
  return consent.answer === "no" ? 1 : 0;
}

/** The choice that a message makes: by a button, or in words that answer the question just asked. */
export async function choiceIn(
  content: Content,
  tools: ToolSession,
  hasModel: boolean,
): Promise<Chosen | null> {
  const { press, text } = content;
  if (press || !text) return takeChoice(tools, content);
  if (wordCount(text) > LONGEST_PICK && !readConsent(text)) return null;
  const asked = (await tools.confirmations.pending()).findLast(
    ({ kind, isJustAsked }) => kind === "choice" && isJustAsked,
  );
  if (!asked) return null;
  const index = typedPick(text, (asked.args as unknown as Choice).options, hasModel);
  const action = index === null ? undefined : CHOOSING[index];
  return action ? takeChoice(tools, { text: "", press: { action, id: asked.id } }) : null;
}
