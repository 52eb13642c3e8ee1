import { ROW_ID } from "../domain/ids.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { ticketOfEscalation } from "./escalations.ts";
import type { Participant, TicketState } from "./ticket.ts";

// How buttons, timers and the console name a ticket: "t41", or "t41-7" with one of its participants.
// A bare number is an escalation's, which is what webhooks give out and what the first release put on its buttons.

export interface TicketReference {
  ticketId: number;
  participantId: string | null;
  /** Set when it was named by one of its escalations. */
  escalationId: string | null;
}

export function referenceTo({ id }: Pick<TicketState, "id">, participant?: Participant): string {
  return participant ? `t${id}-${participant.id}` : `t${id}`;
}

/** Null when it names nothing. */
export async function readReference(sql: Sql, reference: string): Promise<TicketReference | null> {
  const [, ticket, participantId = null] = /^t(\d{1,10})(?:-(\d{1,18}))?$/.exec(reference) ?? [];
  if (ticket) return { ticketId: Number(ticket), participantId, escalationId: null };
  const ticketId = ROW_ID.test(reference) ? await ticketOfEscalation(sql, reference) : null;
  return ticketId === null ? null : { ticketId, participantId: null, escalationId: reference };
}
