import { conversationKey, type Place } from "../../domain/message.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { WAS_SAID } from "../transcript.ts";

export interface StoredMessage {
  conversationId: string;
  messageId: string;
}

/** The messages that wait in a place and that nobody wrote, such as word of a lead's decision. */
export async function unsaidMessagesAt(sql: Sql, place: Place): Promise<StoredMessage[]> {
  const { rows } = await sql.query<StoredMessage>(
    `select conversation_id as "conversationId", id as "messageId" from inbox
     where conversation_id = (select id from conversations where key = $1) and status = 'pending' and not (${WAS_SAID})
     order by id`,
    [conversationKey(place)],
  );
  return rows;
}
