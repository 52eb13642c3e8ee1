import { type LinkTo, ticketList } from "../../desk/ticket-list.ts";
import type { Reply, ReplyPart } from "../../domain/reply.ts";
import { say } from "../../domain/reply.ts";
import { plural } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { countReporters } from "../reports.ts";
import type { Proposal } from "./store.ts";

/** A card is one post. */
const MOST_LISTED = 10;

export function describeProposal(tickets: TicketState[]): string {
  return `${plural(countReporters(tickets), "customer")} reported what looks like one problem.`;
}

export function numbersOf(tickets: Pick<TicketState, "id">[]): string {
  return tickets.map(({ id }) => `#${id}`).join(", ");
}

/** The first few in full, and the rest by number. */
export async function listTickets(sql: Sql, tickets: TicketState[], linkTo: LinkTo): Promise<Reply> {
  if (tickets.length === 0) return [];
  const rest = tickets.slice(MOST_LISTED);
  const list = await ticketList(sql, tickets.slice(0, MOST_LISTED), linkTo);
  return rest.length > 0 ? [list, say(`And ${rest.length} more: ${numbersOf(rest)}`)] : [list];
}

export function proposalButtons(proposal: Proposal): ReplyPart {
  const id = String(proposal.id);
  return {
    type: "buttons",
    buttons: [
      { label: "Open incident", press: { action: "open_incident", id }, primary: true },
      { label: "Not an incident", press: { action: "dismiss_incident", id } },
    ],
  };
}

export function proposalEnding({ decidedBy, incidentId }: Proposal): string {
  return incidentId === null
    ? `${decidedBy} has decided that this is no incident.`
    : `${decidedBy} has made this incident ${incidentId}.`;
}
