import { type Act, findAct, isNewMatter } from "../../../src/domain/acts.ts";
import { isStaff, mayShowRecords } from "../../../src/domain/people.ts";
import type { Customer } from "../../../src/domain/records.ts";
import { combineFindings, type Findings } from "../findings.ts";
import { foundAnyAnswer } from "../help/find.ts";
import { searchForActs, wantsHelp } from "../help/search.ts";
import { type AboutPerson, aboutAsker } from "../memory.ts";
import { moveOfAnswer } from "../procedures/moves.ts";
import { withMemory } from "../recall/background.ts";
import { type Settlement, settle } from "../records/changes.ts";
import { serveRecords } from "../records/serve.ts";
import { idAsList, lookUp, ownerOfReport } from "../records/subject.ts";
import type { Route, State, SupportNode, TurnContext } from "../state.ts";
import { mayNameSomeone } from "../understand/details.ts";

const TICKETS_AS_BACKGROUND = 10;

function isStaffReport({ acts }: Route, { input }: TurnContext): boolean {
  return isStaff(input.caller.person) && acts.some((act) => isNewMatter(act) || act.type === "want_person");
}

export function needsRecords(route: Route, turn: TurnContext): boolean {
  return (
    route.answers.length > 0 ||
    route.isForModel ||
    route.acts.some((act) => isAboutRecords(act, route) || wantsHelp(act, route, turn)) ||
    isStaffReport(route, turn)
  );
}

/** With no model, a task such as "summarise ticket 41" gets the ticket. */
function isAboutRecords({ type, topic }: Act, { details }: Route): boolean {
  return type === "look_up" || type === "change" || (topic === "task" && details.ticketIds.length > 0);
}

/** Fetches what the model is likely to need, so that most answers take it one call. */
async function fetchBackground(
  { route: { details }, memory }: State,
  { input, tools }: TurnContext,
): Promise<Partial<Findings>> {
  const { caller, desk } = input;
  const meant = details.refersBack ? idAsList(aboutAsker(memory, input).focus?.customerId) : [];
  const named = details.customerIds.length > 0 && details.claimedId === null ? details.customerIds : meant;
  // In a place that may not see them, fetching records unasked would make every answer private.
  const mayFetchUnasked = mayShowRecords(caller);
  const customerIds = isStaff(caller.person)
    ? named
    : idAsList(mayFetchUnasked ? caller.person.customerId : null);
  const inHand = mayFetchUnasked
    ? [...desk.tickets.slice(-2).map(({ id }) => id), ...idAsList(desk.cardTicketId)]
    : [];
  const lookUps = await Promise.all([
    ...customerIds.map((customer_id) =>
      lookUp(tools, "get_customer_history", { customer_id, limit: TICKETS_AS_BACKGROUND }),
    ),
    ...[...new Set([...details.ticketIds, ...inHand])].map((ticket_id) =>
      lookUp(tools, "get_ticket", { ticket_id }),
    ),
  ]);
  const [customerId] = named;
  return { lookUps, ...(customerId !== undefined && { focus: { customerId, ticketId: null } }) };
}

/** "Does my plan include…?" needs the record as well as the page. */
async function ownTier({ input, tools, line }: TurnContext): Promise<Partial<Findings>> {
  const found = input.caller.person.customerId === null ? null : await lookUp(tools, "get_customer", {});
  return found?.result.success
    ? { lookUps: [found], lines: [line("own_tier", { tier: (found.result.data as Customer).tier })] }
    : {};
}

/** What staff ask about a customer by name, and no page answers, is best met with that customer's record. */
async function customerNamedIn(
  { acts, details }: Route,
  about: AboutPerson,
  turn: TurnContext,
): Promise<Partial<Findings>[]> {
  if (!isStaff(turn.input.caller.person) || !findAct(acts, "ask") || !mayNameSomeone(details)) return [];
  const served = await serveRecords([{ intent: "account_info", topic: "record" }], details, about, turn);
  return served.filter(({ focus }) => focus?.customerId);
}

/** Carries out the acts that show or change a record. */
export async function serveActs(
  { route, memory, help }: State,
  turn: TurnContext,
): Promise<Partial<Findings>[]> {
  // Whoever asks how something is done needs the page, and no record or lecture on linking.
  const isAnsweredByPage = (act: Act): boolean =>
    Boolean(help.get(act)?.answer) && act.intent !== "change_plan";
  const requests = route.acts
    .filter((act) => isAboutRecords(act, route) && !isAnsweredByPage(act))
    .map((act) => (act.topic === "task" ? { intent: "ticket_status" as const, topic: "one" } : act));
  const about = aboutAsker(memory, turn.input);
  const hasPage = foundAnyAnswer(help);
  if (requests.length === 0 && !hasPage) return customerNamedIn(route, about, turn);
  const served = requests.length > 0 ? await serveRecords(requests, route.details, about, turn) : [];
  const asksOfOwnPlan = hasPage && findAct(route.acts, "ask")?.topic === "own_plan";
  return [
    ...served.filter(({ obstacle }) => !(hasPage && obstacle === "not_linked")),
    asksOfOwnPlan ? await ownTier(turn) : {},
  ];
}

/** Reads and changes records through the gateway, and searches the pages. It never uses the model. */
export const customerData: SupportNode<"confirmed" | "findings" | "help" | "route"> = async (state, turn) => {
  const { route, memory } = state;
  const settled: Settlement[] = [];
  for (const answer of route.answers) settled.push(await settle(answer, turn));
  const about = aboutAsker(memory, turn.input);
  const ticketOwner = isStaffReport(route, turn)
    ? await ownerOfReport(route.details, about, turn)
    : undefined;
  const help = await searchForActs(state, turn);
  const served = route.isForModel
    ? [await fetchBackground(state, turn)]
    : await serveActs({ ...state, help }, turn);
  const findings = combineFindings([
    ...settled.map((one) => one.findings ?? {}),
    ...served,
    { lookUps: [...help.values()].flatMap(({ lookUps }) => lookUps), ticketOwner: ticketOwner ?? null },
  ]);
  const answered = settled.findLast((one) => one.forProcedure)?.forProcedure;
  const { lookUps, obstacle, awaiting } = findings;
  const notes = [
    settled.length > 0 && "settled a confirmation",
    obstacle === "not_linked" && "not linked to that account",
    lookUps.length > 0 && `${lookUps.length} fetched`,
    ticketOwner !== undefined && `reported for customer ${ticketOwner}`,
    turn.tools.confirmations.proposedChanges.length > 0 && "proposed a change",
    awaiting && !awaiting.isCorrection && `asked for the ${awaiting.field}`,
  ];
  return {
    // A message can decline several things, but agree to only one.
    confirmed: settled.find((one) => one.confirmed)?.confirmed ?? null,
    findings: await withMemory(findings, route, turn),
    help,
    route: answered ? { ...route, move: moveOfAnswer(route.runs, answered) } : route,
    decision: notes.filter(Boolean).join(", ") || "nothing to fetch",
  };
};
