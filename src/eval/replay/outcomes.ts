import { replyAsText } from "../../domain/reply.ts";
import { pluginOf, pluginToolInWords, type ToolArguments } from "../../domain/tools.ts";
import type { TurnResult } from "../../domain/turn.ts";
import type { StandIns } from "./stand-ins.ts";

/** What the bot would have done with a question. None says whether that was right. */
export const OUTCOMES = {
  answered: "Answered",
  asked_back: "Asked back",
  acted: "Began a change",
  ticket: "Filed a ticket",
  offered_person: "Offered a person",
  handed_off: "Handed off",
  failed: "Failed",
} as const;

export type Outcome = keyof typeof OUTCOMES;

export interface Action {
  type: "write" | "confirm" | "approve" | "offer_person" | "hand_off";
  inWords: string;
  tool?: string;
  args?: ToolArguments;
}

const TICKET_WRITES: Record<string, (args: ToolArguments) => string> = {
  create_ticket: ({ priority = "medium" }) => `file a ticket with ${priority} priority`,
  comment_on_ticket: ({ ticket_id }) => `add it to ticket #${ticket_id}`,
  escalate_ticket: ({ ticket_id }) => `escalate ticket #${ticket_id}`,
};

function callInWords({ tool, args }: { tool: string; args: ToolArguments }): string {
  return TICKET_WRITES[tool]?.(args) ?? `run ${pluginToolInWords(tool)} with ${JSON.stringify(args)}`;
}

export function actionsOf({ approvals, handoff }: TurnResult, { writes, proposals }: StandIns): Action[] {
  const action = (type: Action["type"], lead: string, { tool, args }: (typeof writes)[number]): Action => ({
    type,
    inWords: lead + callInWords({ tool, args }),
    tool,
    args,
  });
  const offers = proposals.some(({ kind }) => kind === "offer");
  return [
    ...writes.map((write) => action("write", "", write)),
    ...proposals
      .filter(({ kind }) => kind === "change")
      .map((one) => action("confirm", "ask for a yes to ", one)),
    ...approvals.map((one) => action("approve", "ask for a lead's approval to ", one)),
    ...(offers ? [{ type: "offer_person" as const, inWords: "offer a person" }] : []),
    ...(handoff ? [{ type: "hand_off" as const, inWords: `call the leads (${handoff.reason})` }] : []),
  ];
}

/** The first that applies, so that a reply counts as an answer only when it leaves nothing to anyone. */
export function outcomeOf(result: TurnResult, actions: Action[]): Outcome {
  const has = (...types: Action["type"][]): boolean => actions.some(({ type }) => types.includes(type));
  if (has("hand_off")) return "handed_off";
  if (result.steps.length > 0 || actions.some(({ type, tool = "" }) => type === "write" && !pluginOf(tool)))
    return "ticket";
  if (has("write", "confirm", "approve")) return "acted";
  if (has("offer_person")) return "offered_person";
  const endsWithQuestion = replyAsText([...result.reply, ...result.privateReply]).endsWith("?");
  const asksBack =
    result.needsLink || result.isUnanswered || (endsWithQuestion && result.sources.length === 0);
  return asksBack ? "asked_back" : "answered";
}
