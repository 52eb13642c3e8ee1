import { replyAsText } from "../../../src/domain/reply.ts";
import { plural } from "../../../src/domain/text.ts";
import type { ToolResult } from "../../../src/domain/tools.ts";
import type { Template } from "../../../src/domain/wording.ts";
import { A_PERSON, FEEDBACK, fixOptions } from "../choices.ts";
import { answersIn, mayHaveFix, quote, sourcesOf } from "../help.ts";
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

function isForModel(route: Route, draft: Draft, { model }: TurnContext): boolean {
  return (route.needsModel || draft.resumesModel === true) && model.isAvailable && !draft.final;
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
  const hasFindings = answersIn(draft.help).length > 0 || draft.resumesModel === true;
  return forThisNode !== undefined || hasFindings || isForModel(route, draft, turn);
}

/** What is said when nothing else has been, and no model has the last word. */
function withoutModel(route: Route, { model, line }: TurnContext): Partial<Draft> {
  const chat = requestFor(route, "small_talk");
  if (chat) {
    const helped = route.isChosen && { helpOutcome: "helpful" as const };
    return { lines: [line(SMALL_TALK.find((template) => template === chat.topic) ?? "chat")], ...helped };
  }
  if (route.isChosen)
    return { lines: [line("unhelpful")], offer: TALK_TO_A_PERSON, helpOutcome: "unhelpful" };
  if (route.mayMean.length > 0) return { lines: [line("clarify")], choice: route.mayMean };
  return {
    lines: [line(model.hasFailed ? "cannot_answer_now" : "cannot_answer")],
    offer: TALK_TO_A_PERSON,
    helpOutcome: "unanswered",
  };
}

/** What the model fetched last is what its answer rests on, and replaces what was fetched for it beforehand. */
function withModelFindings(draft: Draft, { lookUps, actions, prose }: LoopOutcome): Draft {
  const reads = lookUps.filter(({ tool }) => tool !== "search_help");
  const [only, ...others] = reads;
  const customerId = only?.result.success && others.length === 0 ? Number(only.args.customer_id) : Number.NaN;
  // A sentence that names an id which was not found will be dropped, so then code says so instead.
  const shown = reads.filter(({ result }) => result.success || /\d/.test(prose ?? ""));
  const declined = actions.has("offer_person");
  return {
    ...draft,
    ...(prose && {
      prose,
      lacksCustomer: false,
      sources: declined ? [] : sourcesOf(prose, [...draft.lookUps, ...lookUps]),
    }),
    ...(prose && shown.length > 0 && { records: shown.flatMap(present) }),
    ...(Number.isInteger(customerId) && { focus: { customerId, ticketId: null } }),
    ...(declined && { offer: draft.offer ?? TALK_TO_A_PERSON }),
    ...(declined && draft.help && { helpOutcome: "unanswered" }),
  };
}

async function askModel(
  state: State,
  ticket: ToolResult | null,
  turn: TurnContext,
): Promise<LoopOutcome & { draft: Draft }> {
  const { memory } = state;
  const { input, tools, character } = turn;
  const done = replyAsText(receiptsFor(await tools.writes(), character.wording));
  if (memory.history.length > 0) tools.noteHistoryRead();
  const prompt = supportPrompt({
    turn,
    memory,
    draft: state.draft,
    done,
    sentBefore: tools.sentBefore(),
    focus: aboutAsker(memory, input).focus,
  });
  const loop = await runToolLoop(prompt, ticket?.success ? ticket : null, turn);
  const draft = withModelFindings(state.draft, loop);
  if (!loop.actions.has("hand_off_to_person")) return { ...loop, draft };
  const hasTicket = (await tools.writes()).some(
    ({ tool }) => tool === "create_ticket" || tool === "escalate_ticket",
  );
  if (!hasTicket) await fileRequest(A_PERSON, state, turn);
  return { ...loop, draft: { wantsPerson: "judgement", ...draft } };
}

/** Opens tickets and fetches people by rule, so that neither depends on a model. Then answers, from the pages if it can. */
export const support: SupportNode = async (state, turn) => {
  const { route } = state;
  const { tools, line } = turn;
  const notes: string[] = [];
  let { draft } = state;

  const problem =
    requestFor(route, "billing_dispute") ?? requestFor(route, "report_problem") ?? requestFor(route, "human");
  const passages = answersIn(draft.help);
  const offersFix = problem !== undefined && passages.length > 0 && mayHaveFix(route, turn);
  const ticket = problem && !offersFix ? await fileRequest(problem, state, turn) : null;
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
  if (offersFix) draft = { ...draft, choice: fixOptions(problem) };

  if (isForModel(route, draft, turn)) {
    const answered = await askModel({ ...state, draft }, ticket, turn);
    notes.push(plural(answered.modelCalls, "model call"));
    draft = answered.draft;
  }
  if (passages.length > 0 && !draft.prose && !draft.wantsPerson && draft.helpOutcome !== "unanswered") {
    notes.push("quoted a help page");
    draft = {
      ...draft,
      quoted: passages.flatMap((passage) => quote(passage, turn)),
      sources: passages,
      lacksCustomer: false,
    };
    if (route.requests.length === 1 && draft.help?.some(({ confident }) => !confident))
      draft = mergeDrafts(draft, {
        lines: [line("cannot_answer_rest")],
        offer: TALK_TO_A_PERSON,
        helpOutcome: "unanswered",
      });
  }

  const acted = tools.awaitsGoAhead || (await tools.writes()).length > 0;
  // If the model has opened the ticket itself, there is nothing left to choose.
  if (acted) draft = { ...draft, choice: [] };
  else if (offersFix) draft = mergeDrafts(draft, { lines: [line("offer_fix")] });
  else if (draft.sources?.length && !draft.offer) draft = { ...draft, choice: FEEDBACK };

  const said =
    draft.prose ||
    draft.quoted ||
    draft.lacksCustomer ||
    draft.wantsPerson ||
    draft.lines.length + draft.records.length > 0;
  if (!said && !acted) {
    const fallback = withoutModel(route, turn);
    notes.push(fallback.choice ? "asked what is meant" : fallback.offer ? "no answer" : "small talk");
    draft = mergeDrafts(draft, fallback);
  }
  return { draft, decision: notes.join(", ") || "nothing to add" };
};
