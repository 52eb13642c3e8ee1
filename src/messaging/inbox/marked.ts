import type { IncomingMessage, Place } from "../../domain/message.ts";
import type { Address } from "../../domain/people.ts";
import { maybeOne, type Sql } from "../../infra/postgres/database.ts";

// The inbox's part in a mark on a message.

export interface StoredMessage {
  sender: Address;
  place: Place;
  /** Null, and the text empty, when it was not meant for the bot. */
  conversationId: string | null;
  turnId: string | null;
  text: string;
  startsThread: boolean;
  receivedAt: Date;
}

export function storedMessage(sql: Sql, key: IncomingMessage["key"]): Promise<StoredMessage | null> {
  return maybeOne<StoredMessage>(
    sql,
    `select sender, place, conversation_id as "conversationId", turn_id as "turnId", content ->> 'text' as text,
            starts_thread as "startsThread", received_at as "receivedAt"
     from inbox where key = $1`,
    [key],
  );
}

/** Someone else's words must not stay in the marker's row, where their erasure would not find them. */
export async function forgetCopy(sql: Sql, turnId: string): Promise<void> {
  await sql.query("update inbox set content = content #- '{mark,copy}' where turn_id = $1", [turnId]);
}
