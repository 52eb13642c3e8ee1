import { isStaff } from "../domain/people.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";
import type { TicketState } from "./ticket.ts";

/** Whether its last escalation came of a message from a customer or a guest on it. */
export async function wasEscalatedByAsker(sql: Sql, { id, participants }: TicketState): Promise<boolean> {
  const query =
    "select author from ticket_events where ticket_id = $1 and type = 'escalated' order by id desc limit 1";
  const last = await maybeOne<{ author: string | null }>(sql, query, [id]);
  return participants.some(({ person }) => person.id === last?.author && !isStaff(person));
}
