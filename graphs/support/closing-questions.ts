import { actOf } from "../../src/domain/acts.ts";
import { isStaff, mayShowRecords } from "../../src/domain/people.ts";
import type { Reply } from "../../src/domain/reply.ts";
import type { ToolArguments } from "../../src/domain/tools.ts";
import { ticketFor } from "./acts/filing.ts";
import { FEEDBACK, offerChoice } from "./choices.ts";
import { reminderOf } from "./procedures/asking.ts";
import { askAbout } from "./questions.ts";
import { actsOf, type State, type TurnContext } from "./state.ts";

/** A procedure's question: a new one, or after a digression the one that waits. */
function procedureQuestion(state: State, isHandedOff: boolean, turn: TurnContext): Reply {
  const { procedure, route, response, findings } = state;
  if (procedure) return procedure.question;
  const asksSomethingElse =
    (findings.offerLabel ?? findings.awaiting) !== null ||
    (response.choice.length > 0 && response.choice !== FEEDBACK) ||
    route.lines.length > 0 ||
    turn.tools.awaitsGoAhead;
  // Where its records may not be shown, a reminder would take the whole answer out of the thread.
  if (route.move || isHandedOff || asksSomethingElse || !mayShowRecords(turn.input.caller)) return [];
  return reminderOf(route.runs, turn);
}

/** The buttons that a reply ends with. */
export async function closingQuestions(
  state: State,
  isHandedOff: boolean,
  turn: TurnContext,
): Promise<Reply> {
  const { response, findings } = state;
  const { tools, input } = turn;
  const { text } = input.content;
  const fromStaff = isStaff(input.caller.person);
  const ofProcedure = procedureQuestion(state, isHandedOff, turn);
  // Beside a procedure's question, a yes to an offer could mean either.
  const wouldOffer =
    isHandedOff || ofProcedure.length > 0 ? null : (response.offerLabel ?? findings.offerLabel);
  // Staff are the people who would be offered.
  const offerLabel = fromStaff ? null : wouldOffer;
  const asked = actsOf(state).at(-1) ?? actOf({ intent: "question", topic: "general", words: text });
  const { request } = state.procedure ?? {};
  const ticket = (): ToolArguments => ({
    ...ticketFor(asked, state, turn),
    ...(request && { issue: request }),
  });
  const offers = offerLabel ? [await tools.confirmations.offerPerson(ticket())] : [];
  const isChoiceMoot =
    response.choice === FEEDBACK &&
    (isHandedOff || ofProcedure.length > 0 || offers.length > 0 || tools.awaitsGoAhead);
  const options = isChoiceMoot
    ? []
    : response.choice.filter(({ intent }) => !fromStaff || intent !== "human");
  return [
    ...(fromStaff && wouldOffer && response.sources.length === 0 ? [turn.line("see_commands")] : []),
    ...(options.length > 0 ? [await offerChoice({ text, options }, tools, turn.character.wording)] : []),
    ...askAbout([...tools.confirmations.proposedChanges, ...offers], turn, offerLabel ?? undefined),
    ...ofProcedure,
  ];
}
