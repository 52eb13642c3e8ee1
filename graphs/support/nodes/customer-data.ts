import { isStaff, mayShowRecords } from "../../../src/domain/people.ts";
import type { Customer } from "../../../src/domain/records.ts";
import { combineFindings, type Findings } from "../findings.ts";
import { answersIn, findHelp, wantsHelp } from "../help.ts";
import { type AboutPerson, aboutAsker } from "../memory.ts";
import { type Settlement, settle } from "../records/changes.ts";
import { isAboutRecords, serveRecords } from "../records/serve.ts";
import { idAsList, lookUp, ownerOfReport } from "../records/subject.ts";
import { type Route, requestFor, type SupportNode, type TurnContext } from "../state.ts";

const TICKETS_AS_BACKGROUND = 25;

function staffReport(route: Route, { input }: TurnContext): boolean {
  return (
    isStaff(input.caller.person) &&
    requestFor(route, "report_problem", "billing_dispute", "human") !== undefined
  );
}

export function needsRecords(route: Route, turn: TurnContext): boolean {
  const forModel = route.needsModel && turn.model.isAvailable;
  return (
    route.answers.length > 0 ||
    route.requests.some(isAboutRecords) ||
    forModel ||
    wantsHelp(route, turn) ||
    staffReport(route, turn)
  );
}

/** Fetches what the model is likely to need, so that most answers take it one call. */
async function fetchBackground(
  { details }: Route,
  about: AboutPerson,
  { input, tools }: TurnContext,
): Promise<Partial<Findings>> {
  const { caller } = input;
  const meant = details.refersBack ? idAsList(about.focus?.customerId) : [];
  const named = details.customerIds.length > 0 && details.claimedId === null ? details.customerIds : meant;
  // In a place that may not see them, fetching a customer's records unasked would make every answer private.
  const own = mayShowRecords(caller) ? idAsList(caller.person.customerId) : [];
  const customerIds = isStaff(caller.person) ? named : own;
  const lookUps = await Promise.all([
    ...customerIds.map((customer_id) =>
      lookUp(tools, "get_customer_history", { customer_id, limit: TICKETS_AS_BACKGROUND }),
    ),
    ...details.ticketIds.map((ticket_id) => lookUp(tools, "get_ticket", { ticket_id })),
  ]);
  const [customerId] = named;
  return { lookUps, ...(customerId !== undefined && { focus: { customerId, ticketId: null } }) };
}

/** "Does my plan include…?" needs the record as well as the page. A model is given the record anyway. */
async function ownTier(route: Route, { input, tools, model, line }: TurnContext): Promise<Partial<Findings>> {
  const isAboutOwnPlan = /\b(?:my|our) (?:current )?(?:plan|tier|subscription)\b/i.test(input.content.text);
  const isFetched =
    route.requests.some(isAboutRecords) || (model.isAvailable && mayShowRecords(input.caller));
  if (!isAboutOwnPlan || isFetched || input.caller.person.customerId === null) return {};
  const found = await lookUp(tools, "get_customer", {});
  return found.result.success
    ? { lookUps: [found], lines: [line("own_tier", { tier: (found.result.data as Customer).tier })] }
    : {};
}

async function serve(route: Route, about: AboutPerson, turn: TurnContext): Promise<Partial<Findings>[]> {
  if (route.needsModel && turn.model.isAvailable && !route.requests.some(isAboutRecords))
    return [await fetchBackground(route, about, turn)];
  return serveRecords(route.requests, route.details, about, turn);
}

/** Reads and changes records through the gateway. It never uses the model. */
export const customerData: SupportNode<"confirmed" | "findings" | "helpSearches"> = async (
  { route, memory, history },
  turn,
) => {
  const about = aboutAsker(memory, turn.input);
  const settled: Settlement[] = [];
  for (const answer of route.answers) settled.push(await settle(answer, turn));
  const ticketOwner = staffReport(route, turn) ? await ownerOfReport(route.details, about, turn) : undefined;
  const [served, helpSearches] = await Promise.all([
    serve(route, about, turn),
    wantsHelp(route, turn) ? findHelp(history, turn) : [],
  ]);
  const isInPages = answersIn(helpSearches).length > 0;
  const findings = combineFindings([
    ...settled.map((one) => one.findings ?? {}),
    // A guest who asks how something is done needs the page, not a lecture on linking.
    ...served.filter(({ obstacle }) => !(isInPages && obstacle === "not_linked")),
    { lookUps: helpSearches.filter(({ passages }) => passages.length > 0).map(({ lookUp }) => lookUp) },
    isInPages ? await ownTier(route, turn) : {},
    { ticketOwner: ticketOwner ?? null },
  ]);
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
    findings,
    helpSearches,
    decision: notes.filter(Boolean).join(", ") || "nothing to fetch",
  };
};
