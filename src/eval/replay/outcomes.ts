import { replyAsText } from "../../domain/reply.ts";
import { isSavedAnswer } from "../../domain/saved-answers.ts";
import { type Confirmation, pluginOf, pluginToolInWords, type ToolArguments } from "../../domain/tools.ts";
import type { TurnResult } from "../../domain/turn.ts";
import type { StandIns } from "./stand-ins.ts";

/** What the bot would have done with a question. None says whether that was right. */
export const OUTCOMES = {
  answered: "Answered",
  // A lead may have written it for this very question, so it is counted apart.
  saved_answer: "Gave a saved answer",
  asked_back: "Asked back",
  acted: "Began a change",
  ticket: "Filed a ticket",
  offered_person: "Offered a person",
  handed_off: "Handed off",
  failed: "Failed",
} as const;

export type Outcome = keyof typeof OUTCOMES;

export interface Action {
  type: "procedure" | "ask" | "write" | "confirm" | "approve" | "offer_person" | "hand_off";
  inWords: string;
  tool?: string;
  args?: ToolArguments;
}

const TICKET_WRITES: Record<string, (args: ToolArguments) => string> = {
  create_ticket: ({ priority = "medium" }) => `file a ticket with ${priority} priority`,
  comment_on_ticket: ({ ticket_id }) => `add it to ticket #${ticket_id}`,
  escalate_ticket: ({ ticket_id }) => `escalate ticket #${ticket_id}`,
};

interface Call {
  tool: string;
  args: ToolArguments;
  /** The operator's wording of it. */
  words?: string | null;
}

function actionOf(type: Action["type"], lead: string, { tool, args, words }: Call): Action {
  const plain = TICKET_WRITES[tool]?.(args) ?? `run ${pluginToolInWords(tool)} with ${JSON.stringify(args)}`;
  return { type, inWords: lead + (words ? `this: “${words}”` : plain), tool, args };
}

export function actionsOf({ procedure, approvals, handoff }: TurnResult, standIns: StandIns): Action[] {
  const { writes, proposals } = standIns;
  const proposed = (wanted: Confirmation["kind"]): Confirmation[] =>
    proposals.filter(({ kind }) => kind === wanted);
  const actions: (Action | false)[] = [
    procedure !== null && { type: "procedure", inWords: `start the procedure “${procedure}”` },
    proposed("question").length > 0 && { type: "ask", inWords: "wait for the answer to its question" },
    ...writes.map((write) => actionOf("write", "", write)),
    ...proposed("change").map((change) => actionOf("confirm", "ask for a yes to ", change)),
    ...approvals.map((request) => actionOf("approve", "ask for a lead's approval to ", request)),
    proposed("offer").length > 0 && { type: "offer_person", inWords: "offer a person" },
    handoff !== null && { type: "hand_off", inWords: `call the leads (${handoff.reason})` },
  ];
  return actions.filter((action) => action !== false);
}

/** The first that applies, so that a reply counts as an answer only when it leaves nothing to anyone. */
export function outcomeOf(result: TurnResult, actions: Action[]): Outcome {
  const has = (...types: Action["type"][]): boolean => actions.some(({ type }) => types.includes(type));
  if (has("hand_off")) return "handed_off";
  if (result.steps.length > 0 || actions.some(({ type, tool = "" }) => type === "write" && !pluginOf(tool)))
    return "ticket";
  if (has("write", "confirm", "approve")) return "acted";
  if (result.sources.some(isSavedAnswer)) return "saved_answer";
  if (has("offer_person")) return "offered_person";
  const endsWithQuestion = replyAsText([...result.reply, ...result.privateReply]).endsWith("?");
  const asksBack =
    has("ask") ||
    result.needsLink ||
    result.isUnanswered ||
    (endsWithQuestion && result.sources.length === 0);
  return asksBack ? "asked_back" : "answered";
}
