import type { Address } from "../domain/people.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";

export interface StaffReply {
  ticketId: number;
  text: string;
  /** As text, which keeps its microseconds. */
  at: string;
  postIds: string[];
  participantIds: string[];
}

const REPLIES = `select ticket_id as "ticketId", text, created_at::text as at,
    coalesce(change -> 'postIds', '[]') as "postIds", coalesce(change -> 'participantIds', '[]') as "participantIds"
  from ticket_events where (type = 'replied' or type is null and kind = 'comment' and not internal)`;

export function staffReply(sql: Sql, eventId: string): Promise<StaffReply | null> {
  return maybeOne<StaffReply>(sql, `${REPLIES} and id = $1`, [eventId]);
}

/** This person's last reply on the ticket, or else anyone's. */
export function lastStaffReply(sql: Sql, ticketId: number, author: Address): Promise<StaffReply | null> {
  const order = "order by author is not distinct from $2 desc, id desc limit 1";
  return maybeOne<StaffReply>(sql, `${REPLIES} and ticket_id = $1 ${order}`, [ticketId, author]);
}
