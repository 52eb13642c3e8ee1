import type { Sql } from "../../infra/postgres/database.ts";
import { type Recipient, recipientsOf } from "../../tickets/recipients.ts";
import { readTickets } from "../../tickets/store.ts";
import { isResolved, type TicketState } from "../../tickets/ticket.ts";
import { needsOwnReply } from "../own-replies.ts";
import type { ReportReader } from "../reports.ts";
import { ticketIdsOf } from "../store.ts";

export interface Affected {
  ticket: TicketState;
  needsOwnReply: boolean;
  /** Without the threads that an earlier ticket of the list has too. */
  recipients: Recipient[];
}

/** An incident's open tickets, with each of their threads once. */
export async function affectedBy(sql: Sql, reader: ReportReader, incidentId: number): Promise<Affected[]> {
  const affected: Affected[] = [];
  const seen = new Set<string>();
  const words = await reader.wordsOf(sql, incidentId);
  for (const ticket of await readTickets(sql, await ticketIdsOf(sql, incidentId))) {
    if (isResolved(ticket)) continue;
    const recipients = recipientsOf(ticket).filter(({ conversationId }) => !seen.has(conversationId));
    for (const { conversationId } of recipients) seen.add(conversationId);
    affected.push({
      ticket,
      recipients,
      needsOwnReply: await needsOwnReply(sql, reader, ticket, incidentId, words),
    });
  }
  return affected;
}
