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

function filterFor(only: string, person: Person): (ticket: TicketState) => boolean {
  const named = new Map<string, (ticket: TicketState) => boolean>([
    ["mine", ({ owner }) => owner?.id === person.id],
    ["unassigned", ({ owner }) => owner === null],
    ["escalated", ({ escalation }) => escalation !== null],
    ["overdue", isOverdue],
    ["late", isOverdue],
    ["snoozed", ({ waitingOn }) => waitingOn === "snoozed"],
  ]);
  const isOwners = ({ owner }: TicketState): boolean =>
    owner !== null && colleaguesCalled([{ ...owner, email: null, takesTickets: false }], only).length > 0;
  return (
    named.get(only.toLowerCase()) ??
    ((ticket) =>
      ticket.tags.includes(asTag(only) ?? "") || ticket.priority === priorityMeant(only) || isOwners(ticket))
  );
}

/** The tickets that have a card, the most pressing first. `only` is a state, a priority, a tag or a colleague. */
export async function showQueue(
  sql: Sql,
  person: Person,
  only: string | undefined,
  linkTo: LinkTo,
): Promise<Outcome> {
  const all = await trackedTickets(sql);
  const tickets = (only ? all.filter(filterFor(only, person)) : all).sort(byNeed);
  const title = only ? `The queue (${only})` : "The queue";
  if (tickets.length === 0) return { text: `${title} is empty.` };
  const ours = tickets.filter(({ waitingOn }) => waitingOn === "us").length;
  const cut = tickets.length > MOST_ROWS ? ` These are the first ${MOST_ROWS}.` : "";
  return {
    text: `${title} has ${plural(tickets.length, "ticket")}: ${ours} waiting on us, ${tickets.filter(isOverdue).length} late.${cut}`,
    more: [await ticketList(sql, tickets.slice(0, MOST_ROWS), linkTo)],
  };
}
