import { accountNames } from "../../customers/naming.ts";
import type { Outcome } from "../../domain/outcome.ts";
import type { Person } from "../../domain/people.ts";
import { plural } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { colleaguesCalled } from "../../people/colleagues.ts";
import { byNeed, isOverdue } from "../../tickets/clocks.ts";
import { trackedTickets } from "../../tickets/store.ts";
import { asTag } from "../../tickets/tags.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import type { LinkTo } from "../ticket-list.ts";
import { ticketList } from "../ticket-list.ts";
import { priorityMeant } from "./ticket-forms.ts";

const MOST_ROWS = 25;

const STATES = new Map<string, (ticket: TicketState, asker: Person) => boolean>([
  ["mine", ({ owner }, asker) => owner?.id === asker.id],
  ["unassigned", ({ owner }) => owner === null],
  ["escalated", ({ escalation }) => escalation !== null],
  ["overdue", isOverdue],
  ["late", isOverdue],
  ["snoozed", ({ waitingOn }) => waitingOn === "snoozed"],
]);

/** By a priority, a tag, an owner or an account. */
async function withName(sql: Sql, tickets: TicketState[], name: string): Promise<TicketState[]> {
  const accounts = await accountNames(
    sql,
    tickets.flatMap(({ customerId }) => customerId ?? []),
  );
  return tickets.filter(
    ({ priority, tags, owner, customerId }) =>
      priority === priorityMeant(name) ||
      tags.includes(asTag(name) ?? "") ||
      (owner !== null &&
        colleaguesCalled([{ ...owner, email: null, takesTickets: false }], name).length > 0) ||
      accounts
        .get(customerId ?? 0)
        ?.toLowerCase()
        .includes(name.toLowerCase()),
  );
}

/** The tickets that have a card, the most pressing first. */
export async function showQueue(
  sql: Sql,
  asker: Person,
  only: string | undefined,
  linkTo: LinkTo,
): Promise<Outcome> {
  const all = (await trackedTickets(sql)).sort(byNeed);
  const isInState = STATES.get(only?.toLowerCase() ?? "");
  let tickets = all;
  if (only)
    tickets = isInState ? all.filter((ticket) => isInState(ticket, asker)) : await withName(sql, all, only);
  const title = only ? `The queue (${only})` : "The queue";
  if (tickets.length === 0 && only && !isInState)
    return {
      text: `No ticket in the queue has a tag, a priority, an owner or an account called “${only}”. It has ${all.length} in all.`,
    };
  if (tickets.length === 0) return { text: `${title} is empty.` };
  const ours = tickets.filter(({ waitingOn }) => waitingOn === "us").length;
  const cut = tickets.length > MOST_ROWS ? ` These are the first ${MOST_ROWS}.` : "";
  return {
    text: `${title} has ${plural(tickets.length, "ticket")}: ${ours} waiting on us, ${tickets.filter(isOverdue).length} late.${cut}`,
    more: [await ticketList(sql, tickets.slice(0, MOST_ROWS), linkTo)],
  };
}
