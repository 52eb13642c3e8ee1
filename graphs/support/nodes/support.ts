import type { ScoredIntent } from "../../../src/domain/intent.ts";
import { isStaff } from "../../../src/domain/people.ts";
import { replyAsText, say } from "../../../src/domain/reply.ts";
import { plural } from "../../../src/domain/text.ts";
import type { ToolResult } from "../../../src/domain/tools.ts";
import { aboutAsker } from "../memory.ts";
import { present } from "../present.ts";
import { supportPrompt } from "../prompts.ts";
import { receiptsFor } from "../receipts.ts";
import {
  type Draft,
  mergeDrafts,
  type Route,
  requestFor,
  type State,
  type SupportNode,
  type TurnContext,
} from "../state.ts";
import { ticketFor } from "../ticketing.ts";
import { type LoopOutcome, runToolLoop } from "../tool-loop.ts";
import { smallTalk, TALK_TO_A_PERSON, WORDING } from "../wording.ts";

const A_PERSON = { intent: "human", topic: "request" } as const;

function isForModel(route: Route, draft: Draft, { model }: TurnContext): boolean {
  return route.needsModel && model.isAvailable && !draft.final;
}

export function needsSupport(route: Route, draft: Draft, turn: TurnContext): boolean {
  const forThisNode = requestFor(
    route,
    "billing_dispute",
    "report_problem",
    "human",
    "question",
    "report",
    "small_talk",
  );
  return forThisNode !== undefined || isForModel(route, draft, turn);
}

function openTicket(
  request: Pick<ScoredIntent, "intent" | "topic">,
  { route, memory }: State,
  { input, tools }: TurnContext,
): Promise<ToolResult> {
  const { focus } = aboutAsker(memory, input);
  return tools.call(
    "create_ticket",
    ticketFor(request, route, { person: input.caller.person, content: input.content, focus }),
  );
}

/** What is said when no model has the last word. */
function withoutModel(
  route: Route,
  draft: Draft,
  acted: boolean,
  { input, model }: TurnContext,
): Partial<Draft> {
  if (acted || draft.lines.length > 0 || draft.records.length > 0) return {};
  const chat = requestFor(route, "small_talk");
  if (chat) return { lines: [say(smallTalk(chat.topic))] };
  const wantsReport = requestFor(route, "report") && isStaff(input.caller.person);
  const line = model.hasFailed
    ? WORDING.cannotAnswerNow
    : wantsReport
      ? WORDING.cannotReport
      : WORDING.cannotAnswer;
  return { lines: [say(line)], offer: TALK_TO_A_PERSON };
}

/** What the model fetched last is what its answer rests on, and replaces what was fetched for it beforehand. */
function withModelFindings(draft: Draft, { lookUps, actions, prose }: LoopOutcome): Draft {
  const last = lookUps.at(-1);
  const customerId = last?.result.success ? Number(last.args.customer_id) : Number.NaN;
  return {
    ...draft,
    ...(prose && { prose }),
    ...(last &&
      prose && { records: last.result.success || /\d/.test(prose) ? present(last) : draft.records }),
    ...(Number.isInteger(customerId) && { focus: { customerId, ticketId: null } }),
    ...(actions.has("offer_person") && { offer: draft.offer ?? TALK_TO_A_PERSON }),
    // Code could not tell who was meant, but the model has either found out or asked.
    lines: prose
      ? draft.lines.filter((line) => line.type !== "text" || line.text !== WORDING.whichCustomer)
      : draft.lines,
  };
}

/** Opens tickets and fetches people by rule, so that neither depends on a model. Then lets the model help. */
export const support: SupportNode = async (state, turn) => {
  const { route, memory } = state;
  const { input, tools } = turn;
  const notes: string[] = [];
  let { draft } = state;

  const problem =
    requestFor(route, "billing_dispute") ?? requestFor(route, "report_problem") ?? requestFor(route, "human");
  let ticket = problem ? await openTicket(problem, state, turn) : null;
  if (ticket)
    notes.push(
      ticket.success ? (ticket.merged ? "added to a ticket" : "opened a ticket") : "could not open a ticket",
    );
  if (ticket && !ticket.success)
    draft = mergeDrafts(draft, { lines: [say(`I couldn't open a ticket. ${ticket.error}`)] });
  if (requestFor(route, "human")) draft = { ...draft, wantsPerson: "asked" };

  if (isForModel(route, draft, turn)) {
    const done = replyAsText(receiptsFor(await tools.writes()));
    const prompt = supportPrompt({ input, memory, draft, done, focus: aboutAsker(memory, input).focus });
    const loop = await runToolLoop(prompt, ticket?.success ? ticket : null, turn);
    notes.push(plural(loop.modelCalls, "model call"));
    draft = withModelFindings(draft, loop);
    if (loop.actions.has("hand_off_to_person")) {
      const hasTicket = (await tools.writes()).some(
        ({ tool }) => tool === "create_ticket" || tool === "escalate_ticket",
      );
      if (!hasTicket) ticket = await openTicket(A_PERSON, state, turn);
      draft = { wantsPerson: "judgement", ...draft };
    }
  }

  if (!draft.prose) {
    const acted = ticket !== null || tools.proposals.length > 0 || (await tools.writes()).length > 0;
    const fallback = withoutModel(route, draft, acted, turn);
    if (fallback.lines) notes.push(fallback.offer ? "no answer" : "small talk");
    draft = mergeDrafts(draft, fallback);
  }
  return { draft, decision: notes.join(", ") || "nothing to add" };
};
