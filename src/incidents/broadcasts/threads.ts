import type { Sql } from "../../infra/postgres/database.ts";
import { type Recipient, recipientsOf } from "../../tickets/recipients.ts";
import { readTickets } from "../../tickets/store.ts";
import { isResolved, type TicketState } from "../../tickets/ticket.ts";
import { ticketIdsOf } from "../store.ts";

export interface Affected {
  ticket: TicketState;
  /** Without the threads that an earlier ticket of the list has too. */
  recipients: Recipient[];
}

/** An incident's open tickets, with each of their threads once. */
export async function affectedBy(sql: Sql, incidentId: number): Promise<Affected[]> {
  const tickets = await readTickets(sql, await ticketIdsOf(sql, incidentId));
  const seen = new Set<string>();
  return tickets
    .filter((ticket) => !isResolved(ticket))
    .map((ticket) => {
      const recipients = recipientsOf(ticket).filter(({ conversationId }) => !seen.has(conversationId));
      for (const { conversationId } of recipients) seen.add(conversationId);
      return { ticket, recipients };
    });
}
