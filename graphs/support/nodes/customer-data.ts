import type { Intent } from "../../../src/domain/intent.ts";
import { isStaff, mayShowRecords } from "../../../src/domain/people.ts";
import { say } from "../../../src/domain/reply.ts";
import { type AboutPerson, aboutAsker } from "../memory.ts";
import { changeContact, settle } from "../records/changes.ts";
import { type Ask, showAccounts, showPlan, showTickets } from "../records/look-ups.ts";
import { lookUp, subjectOf } from "../records/subject.ts";
import { type Draft, mergeDrafts, type Route, type SupportNode, type TurnContext } from "../state.ts";
import { WORDING } from "../wording.ts";

const TICKETS_AS_BACKGROUND = 25;

const HANDLERS: Partial<Record<Intent, (ask: Ask, turn: TurnContext) => Promise<Partial<Draft>>>> = {
  account_info: showAccounts,
  ticket_status: showTickets,
  update_contact: changeContact,
  change_plan: showPlan,
};

export function needsRecords(route: Route, { model }: TurnContext): boolean {
  return (
    route.presses.length > 0 ||
    route.requests.some(({ intent }) => intent in HANDLERS) ||
    (route.needsModel && model.isAvailable)
  );
}

/** Fetches what the model is likely to need, so that most answers take it one call. */
async function fetchBackground(
  { details }: Route,
  about: AboutPerson,
  { input, tools }: TurnContext,
): Promise<Partial<Draft>> {
  const { caller } = input;
  const meant = details.refersBack ? [about.focus?.customerId ?? []].flat() : [];
  const named = details.customerIds.length > 0 && details.claimedId === null ? details.customerIds : meant;
  // In a place that may not see them, fetching a customer's records unasked would make every answer private.
  const own = mayShowRecords(caller) ? [caller.person.customerId ?? []].flat() : [];
  const customerIds = isStaff(caller.person) ? named : own;
  const lookUps = await Promise.all([
    ...customerIds.map((customer_id) =>
      lookUp(tools, "get_customer_history", { customer_id, limit: TICKETS_AS_BACKGROUND }),
    ),
    ...details.ticketIds.map((ticket_id) => lookUp(tools, "get_ticket", { ticket_id })),
  ]);
  const [customerId] = customerIds;
  return { lookUps, ...(customerId !== undefined && { focus: { customerId, ticketId: null } }) };
}

async function serve(route: Route, about: AboutPerson, turn: TurnContext): Promise<Partial<Draft>[]> {
  const { details, presses } = route;
  if (presses.length > 0) return Promise.all(presses.map((press) => settle(press, turn)));
  const requests = route.requests.filter(({ intent }) => intent in HANDLERS);
  if (requests.length === 0) return [await fetchBackground(route, about, turn)];

  const subject = await subjectOf(route, about, turn);
  if ("answer" in subject) return [subject.answer];
  const { customerIds } = subject;
  const drafts = await Promise.all(
    requests.map(
      async (request): Promise<Partial<Draft>> =>
        HANDLERS[request.intent]?.({ request, details, customerIds }, turn) ?? {},
    ),
  );

  const listedEveryone =
    customerIds.length === 0 && drafts.some(({ records }) => records?.some(({ type }) => type === "table"));
  const unfiltered =
    listedEveryone &&
    isStaff(turn.input.caller.person) &&
    !turn.model.isAvailable &&
    details.otherWords.length > 0;
  return unfiltered
    ? [...drafts, { lines: [say(WORDING.ignoredWords(details.otherWords.slice(0, 8)))] }]
    : drafts;
}

/** Reads and changes records through the gateway. It never uses the model. */
export const customerData: SupportNode = async ({ route, draft, memory }, turn) => {
  const served = mergeDrafts(draft, ...(await serve(route, aboutAsker(memory, turn.input), turn)));
  const notes = [
    route.presses.length > 0 && "settled a confirmation",
    served.final && "not linked to that account",
    served.lookUps.length > 0 && `${served.lookUps.length} fetched`,
    turn.tools.proposals.length > 0 && "proposed a change",
    served.awaiting && `asked for the ${served.awaiting.field}`,
  ];
  return { draft: served, decision: notes.filter(Boolean).join(", ") || "nothing to fetch" };
};
