import type { Intent } from "../../../src/domain/intent.ts";
import { isStaff, mayShowRecords } from "../../../src/domain/people.ts";
import type { Customer } from "../../../src/domain/records.ts";
import { answersIn, findHelp, wantsHelp } from "../help.ts";
import { type AboutPerson, aboutAsker } from "../memory.ts";
import { changeContact, settle } from "../records/changes.ts";
import { type Ask, showAccounts, showPlan, showTickets } from "../records/look-ups.ts";
import { lookUp, ownerOfReport, subjectOf } from "../records/subject.ts";
import {
  type Draft,
  mergeDrafts,
  type Route,
  requestFor,
  type SupportNode,
  type TurnContext,
} from "../state.ts";

const TICKETS_AS_BACKGROUND = 25;

const HANDLERS: Partial<Record<Intent, (ask: Ask, turn: TurnContext) => Promise<Partial<Draft>>>> = {
  account_info: showAccounts,
  ticket_status: showTickets,
  update_contact: changeContact,
  change_plan: showPlan,
};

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
    route.requests.some(({ intent }) => intent in HANDLERS) ||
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
  const [customerId] = named;
  return { lookUps, ...(customerId !== undefined && { focus: { customerId, ticketId: null } }) };
}

/** "Does my plan include…?" needs the record as well as the page. A model is given the record anyway. */
async function ownTier(route: Route, { input, tools, model, line }: TurnContext): Promise<Partial<Draft>> {
  const isAboutOwnPlan = /\b(?:my|our) (?:current )?(?:plan|tier|subscription)\b/i.test(input.content.text);
  const isFetched =
    route.requests.some(({ intent }) => intent in HANDLERS) ||
    (model.isAvailable && mayShowRecords(input.caller));
  if (!isAboutOwnPlan || isFetched || input.caller.person.customerId === null) return {};
  const found = await lookUp(tools, "get_customer", {});
  return found.result.success
    ? { lookUps: [found], lines: [line("own_tier", { tier: (found.result.data as Customer).tier })] }
    : {};
}

async function serve(route: Route, about: AboutPerson, turn: TurnContext): Promise<Partial<Draft>[]> {
  const { details } = route;
  const hasModel = route.needsModel && turn.model.isAvailable;
  const requests = route.requests.filter(({ intent }) => intent in HANDLERS);
  if (requests.length === 0) return hasModel ? [await fetchBackground(route, about, turn)] : [];

  const subject = await subjectOf(route, about, turn);
  if ("answer" in subject) return [subject.answer];
  const { customerIds } = subject;
  const listsEveryone =
    isStaff(turn.input.caller.person) && customerIds.length === 0 && details.ticketIds.length === 0;
  // A list that ignored a "not" would be the opposite of what was asked for.
  if (listsEveryone && details.negated) return hasModel ? [] : [{ lines: [turn.line("cannot_negate")] }];

  const drafts = await Promise.all(
    requests.map(
      async (request): Promise<Partial<Draft>> =>
        HANDLERS[request.intent]?.({ request, details, customerIds }, turn) ?? {},
    ),
  );
  const isTooWide =
    listsEveryone &&
    !hasModel &&
    details.otherWords.length > 0 &&
    drafts.some(({ records }) => records?.[0]?.type === "table");
  return isTooWide
    ? [
        ...drafts,
        { lines: [turn.line("ignored_words", { words: details.otherWords.slice(0, 8).join(" ") })] },
      ]
    : drafts;
}

/** Reads and changes records through the gateway. It never uses the model. */
export const customerData: SupportNode = async ({ route, draft, memory }, turn) => {
  const about = aboutAsker(memory, turn.input);
  const settled: Partial<Draft>[] = [];
  for (const answer of route.answers) settled.push(await settle(answer, turn));
  const ticketOwner = staffReport(route, turn) ? await ownerOfReport(route, about, turn) : undefined;
  const [records, help] = await Promise.all([
    serve(route, about, turn),
    wantsHelp(route, turn) ? findHelp(memory, turn) : null,
  ]);
  const isAnswered = answersIn(help ?? []).length > 0;
  const fromPages = help
    ? [
        { help, lookUps: help.flatMap(({ passages, lookUp }) => (passages.length > 0 ? [lookUp] : [])) },
        isAnswered ? await ownTier(route, turn) : {},
      ]
    : [];
  // A guest who asks how something is done needs the page, not a lecture on linking.
  const kept = isAnswered ? records.filter(({ final }) => !final) : records;
  const served = mergeDrafts(
    draft,
    ...settled,
    ...kept,
    ...fromPages,
    ticketOwner === undefined ? {} : { ticketOwner },
  );
  const notes = [
    route.answers.length > 0 && "settled a confirmation",
    served.final && "not linked to that account",
    served.lookUps.length > 0 && `${served.lookUps.length} fetched`,
    ticketOwner !== undefined && `reported for customer ${ticketOwner}`,
    turn.tools.confirmations.proposedChanges.length > 0 && "proposed a change",
    served.awaiting && !served.awaiting.isCorrection && `asked for the ${served.awaiting.field}`,
  ];
  return { draft: served, decision: notes.filter(Boolean).join(", ") || "nothing to fetch" };
};
