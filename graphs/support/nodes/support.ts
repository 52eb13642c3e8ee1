import type { Passage } from "../../../src/domain/help.ts";
import type { Reply } from "../../../src/domain/reply.ts";
import { plural } from "../../../src/domain/text.ts";
import type { ToolResult } from "../../../src/domain/tools.ts";
import type { Template } from "../../../src/domain/wording.ts";
import { A_PERSON, FEEDBACK, fixOptions } from "../choices.ts";
import type { Findings, LookUp, NewFocus } from "../findings.ts";
import { answersIn, mayHaveFix, quote, sourcesOf } from "../help.ts";
import { historyMessages } from "../history.ts";
import { aboutAsker } from "../memory.ts";
import { present } from "../present.ts";
import { supportPrompt } from "../prompts.ts";
import { receiptsFor } from "../receipts.ts";
import {
  type Explanation,
  NO_RESPONSE,
  type Route,
  requestFor,
  type State,
  type SupportNode,
  type SupportResponse,
  TALK_TO_A_PERSON,
  type TurnContext,
} from "../state.ts";
import { fileRequest } from "../ticketing.ts";
import { type LoopOutcome, runToolLoop } from "../tool-loop.ts";

const SMALL_TALK: Template[] = [
  "greeting",
  "lead_in",
  "thanks",
  "goodbye",
  "about_bot",
  "acknowledge",
  "helpful",
  "solved",
];

function isForModel({ route, confirmed, findings }: State, { model }: TurnContext): boolean {
  const isWanted = route.needsModel || confirmed?.kind === "look-up";
  return isWanted && model.isAvailable && findings.obstacle !== "not_linked";
}

export function needsSupport(state: State, turn: TurnContext): boolean {
  const forThisNode = requestFor(
    state.route,
    "billing_dispute",
    "report_problem",
    "human",
    "question",
    "report",
    "small_talk",
  );
  const hasMoreToSay = answersIn(state.helpSearches).length > 0 || state.confirmed?.kind === "look-up";
  return forThisNode !== undefined || hasMoreToSay || isForModel(state, turn);
}

/** What is said when nothing else has been, and no model has the last word. */
function lastResort(route: Route, { model, line }: TurnContext): Partial<SupportResponse> {
  const chat = requestFor(route, "small_talk");
  if (chat) {
    const helped = route.isChosen && { helpOutcome: "helpful" as const };
    return { lines: [line(SMALL_TALK.find((template) => template === chat.topic) ?? "chat")], ...helped };
  }
  if (route.isChosen)
    return { lines: [line("unhelpful")], offerLabel: TALK_TO_A_PERSON, helpOutcome: "unhelpful" };
  if (route.mayMean.length > 0) return { lines: [line("clarify")], choice: route.mayMean };
  return {
    lines: [line(model.hasFailed ? "cannot_answer_now" : "cannot_answer")],
    offerLabel: TALK_TO_A_PERSON,
    helpOutcome: "unanswered",
  };
}

function recordReads({ lookUps }: LoopOutcome): LookUp[] {
  return lookUps.filter(({ tool }) => tool !== "search_help");
}

function modelExplanation(loop: LoopOutcome, findings: Findings, turn: TurnContext): Explanation | null {
  const { prose, lookUps, actions } = loop;
  if (!prose) return null;
  // A sentence that names an id which was not found will be dropped, so then code says so instead.
  const shown = recordReads(loop).filter(({ result }) => result.success || /\d/.test(prose));
  return {
    from: "model",
    prose,
    sources: actions.has("offer_person") ? [] : sourcesOf(prose, [...findings.lookUps, ...lookUps]),
    records: shown.length > 0 ? shown.flatMap((one) => present(one, turn)) : null,
  };
}

function pageExplanation(passages: Passage[], turn: TurnContext): Explanation {
  return { from: "help page", quotation: passages.flatMap((one) => quote(one, turn)), sources: passages };
}

/** The customer whom the model's last look-up was about, if it made just one. */
function focusOf(loop: LoopOutcome): NewFocus | null {
  const [only, ...others] = recordReads(loop);
  if (!only?.result.success || others.length > 0) return null;
  const customerId = Number(only.args.customer_id);
  return Number.isInteger(customerId) ? { customerId, ticketId: null } : null;
}

interface DoneByRule {
  /** The result of putting this message on a ticket. */
  ticket: ToolResult | null;
  lines: Reply;
  offersFix: boolean;
}

async function askModel(
  state: State,
  { ticket, lines, offersFix }: DoneByRule,
  turn: TurnContext,
): Promise<LoopOutcome> {
  const { memory, history, route, findings } = state;
  const { input, tools, character } = turn;
  const receipts = receiptsFor(await tools.writes(), character.wording);
  if (history.length > 0) tools.noteHistoryRead();
  const prompt = supportPrompt({
    turn,
    history: await historyMessages(history, memory, turn),
    focus: aboutAsker(memory, input).focus,
    lookUps: findings.lookUps,
    receipts,
    lines: [...route.lines, ...findings.lines, ...lines],
    offersFix,
    sentBefore: tools.sentBefore(),
  });
  const loop = await runToolLoop(prompt, ticket?.success ? ticket : null, turn);
  if (loop.actions.has("hand_off_to_person")) {
    const writes = await tools.writes();
    const hasTicket = writes.some(({ tool }) => tool === "create_ticket" || tool === "escalate_ticket");
    if (!hasTicket) await fileRequest(A_PERSON, state, turn);
  }
  return loop;
}

function handoffReason(
  { route, confirmed }: State,
  loop: LoopOutcome | null,
): SupportResponse["handoffReason"] {
  if (requestFor(route, "human")) return "asked";
  if (confirmed?.kind === "offer") return "request";
  return loop?.actions.has("hand_off_to_person") ? "judgement" : null;
}

function ticketNote(ticket: ToolResult): string {
  if (!ticket.success) return "could not open a ticket";
  return ticket.merged === false ? "opened a ticket" : "added to a ticket";
}

function saysNothing({ route, findings }: State, response: SupportResponse): boolean {
  const parts = [...route.lines, ...findings.lines, ...findings.records, ...response.lines];
  return parts.length === 0 && !findings.obstacle && !response.explanation && !response.handoffReason;
}

/** Opens tickets and fetches people by rule, so that neither depends on a model. Then answers, from the pages if it can. */
export const support: SupportNode<"response"> = async (state, turn) => {
  const { route, findings, helpSearches } = state;
  const { tools, line } = turn;
  const notes: string[] = [];
  const response: SupportResponse = { ...NO_RESPONSE, lines: [] };

  const problem =
    requestFor(route, "billing_dispute") ?? requestFor(route, "report_problem") ?? requestFor(route, "human");
  const passages = answersIn(helpSearches);
  const offersFix = problem !== undefined && passages.length > 0 && mayHaveFix(route, turn);
  const ticket = problem && !offersFix ? await fileRequest(problem, state, turn) : null;
  if (ticket) notes.push(ticketNote(ticket));
  if (ticket && !ticket.success) response.lines.push(line("ticket_failed", { reason: ticket.error }));

  const loop = isForModel(state, turn)
    ? await askModel(state, { ticket, lines: response.lines, offersFix }, turn)
    : null;
  response.handoffReason = handoffReason(state, loop);
  if (loop) {
    notes.push(plural(loop.modelCalls, "model call"));
    response.explanation = modelExplanation(loop, findings, turn);
    response.focus = focusOf(loop);
  }

  if (loop?.actions.has("offer_person")) {
    response.offerLabel = findings.offerLabel ?? TALK_TO_A_PERSON;
    if (helpSearches.length > 0) response.helpOutcome = "unanswered";
  } else if (passages.length > 0 && !response.explanation && !response.handoffReason) {
    notes.push("quoted a help page");
    response.explanation = pageExplanation(passages, turn);
    if (route.requests.length === 1 && helpSearches.some(({ confident }) => !confident)) {
      response.lines.push(line("cannot_answer_rest"));
      response.offerLabel = TALK_TO_A_PERSON;
      response.helpOutcome = "unanswered";
    }
  }

  // If the model has opened the ticket itself, there is nothing left to choose.
  const hasActed = tools.awaitsGoAhead || (await tools.writes()).length > 0;
  if (hasActed) return { response, decision: notes.join(", ") || "nothing to add" };

  if (offersFix) {
    response.lines.push(line("offer_fix"));
    response.choice = fixOptions(problem);
  } else if (response.explanation?.sources.length && !response.offerLabel && !findings.offerLabel) {
    response.choice = FEEDBACK;
  }
  if (!saysNothing(state, response)) return { response, decision: notes.join(", ") || "nothing to add" };

  const fallback = lastResort(route, turn);
  if (fallback.choice) notes.push("asked what is meant");
  else notes.push(fallback.offerLabel ? "no answer" : "small talk");
  return { response: { ...response, ...fallback }, decision: notes.join(", ") };
};
