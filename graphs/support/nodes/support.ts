import { type Act, actOf, findAct, isNewMatter } from "../../../src/domain/acts.ts";
import { isStaff } from "../../../src/domain/people.ts";
import { plural } from "../../../src/domain/text.ts";
import { carryOut } from "../acts/carry-out.ts";
import { FEEDBACK, fixOptions } from "../choices.ts";
import { combineFindings, type Findings } from "../findings.ts";
import { pagesUsed } from "../help/sources.ts";
import { type Consultation, consult } from "../model/consult.ts";
import type { ToolLoop } from "../model/loop.ts";
import { additionsToTickets, hasOtherMatter, ticketInsteadOfNew } from "../model/ticket-in-hand.ts";
import { present } from "../present.ts";
import { givesWayToProcedure, moveAfter } from "../procedures/after-model.ts";
import { followProcedure } from "../procedures/follow.ts";
import type { Move } from "../procedures/types.ts";
import {
  combineResponses,
  type State,
  type SupportNode,
  type SupportResponse,
  type TurnContext,
} from "../state.ts";
import { isBeyondModel, isUnmistakable } from "../understand/plain.ts";
import { BEYOND_DOUBT } from "../understand/tickets.ts";
import { serveActs } from "./customer-data.ts";

type Outcome = Pick<State, "response" | "findings">;

function isForModel({ route, confirmed }: State, { model }: TurnContext): boolean {
  return (route.isForModel || confirmed?.kind === "look-up") && model.isAvailable;
}

export function needsSupport(state: State, turn: TurnContext): boolean {
  const { route, help } = state;
  const isServed = (act: Act): boolean =>
    (["look_up", "change"].includes(act.type) && !help.get(act)?.answer) || act.topic === "settled";
  return !route.acts.every(isServed) || route.move !== null || isForModel(state, turn);
}

/** The records that the model fetched last, and the customer whom they are about if there is just one. */
function modelsRecords({ lastReads }: ToolLoop, hasProse: boolean, turn: TurnContext): Partial<Findings> {
  const shown = lastReads.filter(
    ({ tool, result }) => !["search_help", "read_help_page"].includes(tool) && (result.success || !hasProse),
  );
  const customerId = Number(shown[0]?.args.customer_id);
  const hasOneCustomer = shown.length === 1 && shown[0]?.result.success && Number.isInteger(customerId);
  return {
    records: shown.flatMap((one) => present(one, turn)),
    focus: hasOneCustomer ? { customerId, ticketId: null } : null,
  };
}

/** A model obeys any text that it reads, so its word alone closes no ticket. It may also forget the ticket in hand. */
function checked(act: Act, state: State, turn: TurnContext): Act {
  const { route } = state;
  if (act.type === "want_person" && act.ticketId === null && !hasOtherMatter(state, turn))
    return { ...act, ticketId: turn.input.desk.tickets.at(-1)?.id ?? null };
  const isGrave = act.type === "dispute" || act.type === "sensitive";
  if (isNewMatter(act) && !isGrave) return { ...act, ticketId: ticketInsteadOfNew(state, turn) };
  if (act.type !== "solved") return act;
  const agreeing = route.acts.find(({ type, ticketId }) => type === "solved" && ticketId === act.ticketId);
  return agreeing ?? { ...act, confidence: 0 };
}

/** Where the model has only talked, what the local reader saw must still have a way to a person. */
function safetyNet({ route }: State, { line }: TurnContext): Partial<SupportResponse> {
  const seen = route.acts.filter(
    ({ confidence, ticketId }) => route.isSure && ticketId === null && confidence > 0,
  );
  const problem = findAct(seen, "report", "not_solved");
  if (findAct(seen, "dispute", "sensitive") || (problem && route.isUrgent))
    return { offerLabel: "label_person" };
  if (seen.some(({ intent }) => intent === "billing_dispute" || intent === "change_plan"))
    return { offerLabel: "label_pass_on" };
  return problem ? { lines: [line("offer_fix")], choice: fixOptions(problem) } : {};
}

async function followModel(consultation: Consultation, state: State, turn: TurnContext): Promise<Outcome> {
  const { loop, prose, isCutShort } = consultation;
  const { route, findings, help } = state;
  const { tools, line, input } = turn;
  const writes = await tools.writes();
  const offersPerson = loop.acts.some(({ topic }) => topic === "offer");
  const chosen = loop.acts
    .filter(({ topic }) => topic !== "offer" && topic !== "procedure")
    .map((act) => checked(act, state, turn));
  // Such a message comes to the model only for its files.
  const unmistakable = route.acts.filter((act) => isUnmistakable(act, tools.hasPlugins()));
  const acts =
    chosen.length + writes.length > 0
      ? chosen
      : [...new Set([...unmistakable, ...additionsToTickets(state, turn)])];
  const isUrgent = route.isUrgent || acts.some(({ topic }) => topic === "raise");
  const done = await carryOut(acts, { ...state, route: { ...route, isUrgent } }, turn);

  const hasActed = acts.length + writes.length > 0 || tools.awaitsGoAhead;
  const sources = prose && !offersPerson ? pagesUsed(prose, [...findings.lookUps, ...loop.reads]) : [];
  const dispute = route.acts.find(
    (act) => isBeyondModel(act, tools.hasPlugins()) && act.confidence >= BEYOND_DOUBT,
  );
  // Words about a disputed charge are let through only if they are a page's.
  const speaks = prose && !(dispute && sources.length === 0 && !isStaff(input.caller.person));
  const saysNothing = !speaks && !hasActed && loop.lastReads.length === 0;
  const asked = [...help.keys()].find(({ type }) => type === "ask");
  const response = combineResponses([
    done,
    {
      // With no act of the model's, the message stays what the local reader took it for.
      acts: acts.length > 0 ? [] : route.acts,
      explanation: speaks ? [{ type: "markdown", text: prose, isByModel: true }] : [],
      sources,
      isModels: true,
      lines: saysNothing ? [line(dispute ? "refund_needs_person" : "cannot_answer")] : [],
      offerLabel: offersPerson || saysNothing ? "label_person" : null,
      helpOutcome: offersPerson && asked ? { question: asked.words, outcome: "unanswered" } : null,
    },
    speaks && tools.asksToConfirmWrite ? { lines: [line("change_not_yet")] } : {},
    isCutShort && speaks ? { lines: [line("unverified")], offerLabel: "label_person" } : {},
    hasActed || isStaff(input.caller.person) ? {} : safetyNet(state, turn),
    { choice: sources.length > 0 && !hasActed ? FEEDBACK : [] },
  ]);
  return { response, findings: combineFindings([findings, modelsRecords(loop, Boolean(speaks), turn)]) };
}

/** The turn goes on as it would with no model. What the model did before it failed stands, and is not done again. */
async function fallBack(consultation: Consultation, state: State, turn: TurnContext): Promise<Outcome> {
  const { loop } = consultation;
  const hasActed = await loop.hasActed();
  const hasRecords = (modelsRecords(loop, true, turn).records ?? []).length > 0;
  if (hasActed || (hasRecords && findAct(state.route.acts, "look_up")))
    return followModel(consultation, state, turn);
  const findings = combineFindings([state.findings, ...(await serveActs(state, turn))]);
  const acts =
    state.route.acts.length > 0 || !state.confirmed
      ? state.route.acts
      : [actOf({ intent: "question", topic: "general", words: "" })];
  return { findings, response: await carryOut(acts, { ...state, findings }, turn) };
}

/** Beside a procedure, only code speaks. */
async function besideProcedure({ loop }: Consultation, state: State, turn: TurnContext): Promise<Outcome> {
  const acts = loop.acts.filter((act) => !givesWayToProcedure(act)).map((act) => checked(act, state, turn));
  // With a move of its own, the router has left in its acts only the message's other requests.
  const hasOthers = state.route.move !== null && acts.length === 0 && !turn.tools.awaitsGoAhead;
  const findings = combineFindings([state.findings, ...(hasOthers ? await serveActs(state, turn) : [])]);
  return {
    findings,
    response: await carryOut(hasOthers ? state.route.acts : acts, { ...state, findings }, turn),
  };
}

async function withProcedure(
  move: Move | null,
  { response, findings }: Outcome,
  state: State,
  turn: TurnContext,
): Promise<Outcome & Pick<State, "procedure">> {
  if (!move) return { response, findings, procedure: null };
  const followed = await followProcedure(move, { ...state, response }, turn);
  return {
    response: combineResponses([response, followed.response]),
    findings: combineFindings([findings, followed.findings ?? {}]),
    procedure: followed.procedure,
  };
}

/** A procedure that is only suggested may not be wanted, so a page that answers the message goes before it. */
async function respondAlone(state: State, turn: TurnContext): Promise<SupportResponse> {
  const { route, help } = state;
  if (route.move?.does !== "suggest") return carryOut(route.acts, state, turn);
  const isAnswered = route.acts.every((act) => help.get(act)?.answer && act.ticketId === null);
  const { acts, explanation, sources } = await carryOut(isAnswered ? route.acts : [], state, turn);
  return combineResponses([{ acts, explanation, sources }]);
}

/** Carries out the message's acts: those that the model decides on, or else the local reader's. */
export const support: SupportNode<"response" | "findings" | "procedure"> = async (state, turn) => {
  const describe = ({ acts }: SupportResponse): string =>
    [...new Set(acts.map(({ type }) => type))].join(", ");
  if (!isForModel(state, turn)) {
    const response = await respondAlone(state, turn);
    const outcome = await withProcedure(
      state.route.move,
      { response, findings: state.findings },
      state,
      turn,
    );
    return { ...outcome, decision: describe(outcome.response) };
  }
  const consultation = await consult(state, turn);
  const { loop, prose, notes } = consultation;
  const move = await moveAfter(consultation, state, turn);
  const respond = prose === null ? fallBack : followModel;
  const responded = await (move ? besideProcedure : respond)(consultation, state, turn);
  const outcome = await withProcedure(move, responded, state, turn);
  const ending =
    prose === null
      ? `fell back on the local reader: ${describe(outcome.response)}`
      : (loop.acts.length > 0 || move) && describe(outcome.response);
  return {
    ...outcome,
    decision: [plural(loop.modelCalls, "model call"), ...notes, ending].filter(Boolean).join(", "),
  };
};
