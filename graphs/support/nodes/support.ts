import { isStaff } from "../../../src/domain/people.ts";
import { replyAsText } from "../../../src/domain/reply.ts";
import { plural } from "../../../src/domain/text.ts";
import type { ToolResult } from "../../../src/domain/tools.ts";
import type { Template } from "../../../src/domain/wording.ts";
import { aboutAsker } from "../memory.ts";
import { present } from "../present.ts";
import { supportPrompt } from "../prompts.ts";
import { askAbout } from "../questions.ts";
import { receiptsFor } from "../receipts.ts";
import {
  type Draft,
  mergeDrafts,
  type Route,
  requestFor,
  type SupportNode,
  TALK_TO_A_PERSON,
  type TurnContext,
} from "../state.ts";
import { fileRequest } from "../ticketing.ts";
import { type LoopOutcome, runToolLoop } from "../tool-loop.ts";

const A_PERSON = { intent: "human", topic: "request" } as const;
const SMALL_TALK: Template[] = ["greeting", "lead_in", "thanks", "goodbye", "about_bot", "acknowledge"];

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

/** What is said when nothing else has been, and no model has the last word. */
async function withoutModel(route: Route, turn: TurnContext): Promise<Partial<Draft>> {
  const { input, model, tools, line } = turn;
  const chat = requestFor(route, "small_talk");
  // "All right" would read as if what waits had been done.
  if (chat?.topic === "acknowledge" && (await tools.pending()).some(({ isLatest }) => isLatest)) {
    const waiting = (await tools.pendingToShow()).filter(({ isLatest }) => isLatest);
    return { lines: [line("still_pending"), ...askAbout(waiting, turn)] };
  }
  if (chat) return { lines: [line(SMALL_TALK.find((template) => template === chat.topic) ?? "chat")] };
  const wantsReport = requestFor(route, "report") && isStaff(input.caller.person);
  return {
    lines: [line(model.hasFailed ? "cannot_answer_now" : wantsReport ? "cannot_report" : "cannot_answer")],
    offer: TALK_TO_A_PERSON,
  };
}

/** What the model fetched last is what its answer rests on, and replaces what was fetched for it beforehand. */
function withModelFindings(draft: Draft, { lookUps, actions, prose }: LoopOutcome): Draft {
  const [only, ...others] = lookUps;
  const customerId = only?.result.success && others.length === 0 ? Number(only.args.customer_id) : Number.NaN;
  // A sentence that names an id which was not found will be dropped, so then code says so instead.
  const shown = lookUps.filter(({ result }) => result.success || /\d/.test(prose ?? ""));
  return {
    ...draft,
    ...(prose && { prose, lacksCustomer: false }),
    ...(prose && shown.length > 0 && { records: shown.flatMap(present) }),
    ...(Number.isInteger(customerId) && { focus: { customerId, ticketId: null } }),
    ...(actions.has("offer_person") && { offer: draft.offer ?? TALK_TO_A_PERSON }),
  };
}

/** Opens tickets and fetches people by rule, so that neither depends on a model. Then lets the model help. */
export const support: SupportNode = async (state, turn) => {
  const { route, memory } = state;
  const { input, tools, character, line } = turn;
  const notes: string[] = [];
  let { draft } = state;

  const problem =
    requestFor(route, "billing_dispute") ?? requestFor(route, "report_problem") ?? requestFor(route, "human");
  const ticket: ToolResult | null = problem ? await fileRequest(problem, state, turn) : null;
  if (ticket)
    notes.push(
      !ticket.success
        ? "could not open a ticket"
        : ticket.merged === false
          ? "opened a ticket"
          : "added to a ticket",
    );
  if (ticket && !ticket.success)
    draft = mergeDrafts(draft, { lines: [line("ticket_failed", { reason: ticket.error })] });
  if (requestFor(route, "human")) draft = { ...draft, wantsPerson: "asked" };

  if (isForModel(route, draft, turn)) {
    const done = replyAsText(receiptsFor(await tools.writes(), character.wording));
    const prompt = supportPrompt({ turn, memory, draft, done, focus: aboutAsker(memory, input).focus });
    const loop = await runToolLoop(prompt, ticket?.success ? ticket : null, turn);
    notes.push(plural(loop.modelCalls, "model call"));
    draft = withModelFindings(draft, loop);
    if (loop.actions.has("hand_off_to_person")) {
      const hasTicket = (await tools.writes()).some(
        ({ tool }) => tool === "create_ticket" || tool === "escalate_ticket",
      );
      if (!hasTicket) await fileRequest(A_PERSON, state, turn);
      draft = { wantsPerson: "judgement", ...draft };
    }
  }

  const said =
    draft.prose || draft.lacksCustomer || draft.wantsPerson || draft.lines.length + draft.records.length > 0;
  const acted = tools.proposals.length + tools.approvals.length > 0 || (await tools.writes()).length > 0;
  if (!said && !acted) {
    const fallback = await withoutModel(route, turn);
    notes.push(fallback.offer ? "no answer" : "small talk");
    draft = mergeDrafts(draft, fallback);
  }
  return { draft, decision: notes.join(", ") || "nothing to add" };
};
