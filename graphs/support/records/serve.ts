import type { Intent } from "../../../src/domain/intent.ts";
import { isStaff } from "../../../src/domain/people.ts";
import type { Findings } from "../findings.ts";
import type { AboutPerson } from "../memory.ts";
import type { TurnContext } from "../state.ts";
import type { Details } from "../understand/details.ts";
import { changeContact } from "./changes.ts";
import { showOwnAccount, showOwnTickets, showPlan } from "./look-ups.ts";
import { readSearch } from "./search.ts";
import { showToStaff } from "./staff-look-ups.ts";
import { type Ask, type RecordRequest, subjectOf } from "./subject.ts";

const OF_LAST_LIST = /\b(?:of (?:those|these|them)|ones)\b/i;

type Handler = (ask: Ask, turn: TurnContext) => Promise<Partial<Findings>>;

const HANDLERS: Partial<Record<Intent, { forStaff: Handler; forOthers: Handler }>> = {
  account_info: { forStaff: showToStaff, forOthers: showOwnAccount },
  ticket_status: { forStaff: showToStaff, forOthers: showOwnTickets },
  update_contact: { forStaff: changeContact, forOthers: changeContact },
  change_plan: { forStaff: showPlan, forOthers: showPlan },
};

/** Answers the requests that are about records, in code. It passes over any others. */
export async function serveRecords(
  requests: RecordRequest[],
  details: Details,
  about: AboutPerson,
  turn: TurnContext,
): Promise<Partial<Findings>[]> {
  const search = readSearch(details, turn.analytics.timeZone);
  // "What's the oldest?" names nothing to be the oldest of.
  const onlyOrders = search.filters.order && !details.mentionsTickets && !details.mentionsCustomers;
  const narrows = onlyOrders || OF_LAST_LIST.test(details.wording) ? about.lastList : undefined;
  // A list that is narrowed brings its own customer, if it has one.
  const subject = await subjectOf(
    { requests, details, search },
    narrows && !details.refersBack ? { ...about, focus: null } : about,
    turn,
  );
  if ("instead" in subject) return [subject.instead];

  // In order, since a handler may propose a change, and a turn numbers its proposals.
  const served: Partial<Findings>[] = [];
  for (const request of requests) {
    const handler = HANDLERS[request.intent]?.[isStaff(turn.input.caller.person) ? "forStaff" : "forOthers"];
    if (handler)
      served.push(
        await handler(
          { request, details, search, narrows, lastTicketId: about.focus?.ticketId, ...subject },
          turn,
        ),
      );
  }
  // Two requests in one message may come to the same list.
  return [...new Map(served.map((findings) => [JSON.stringify(findings), findings])).values()];
}
