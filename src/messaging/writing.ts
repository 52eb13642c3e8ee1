import { maybeOne, type Sql } from "../infra/postgres/database.ts";

/** The start of an answer that is being streamed in the conversation with this key, in Markdown. It is in no transcript yet. */
export async function writingIn(sql: Sql, conversationKey: string): Promise<string | null> {
  const found = await maybeOne<{ text: string }>(
    sql,
    `with c as (select id from conversations where key = $1)
     select stream ->> 'text' as text from outbox
     where conversation_id = (table c) and status = 'pending' and stream is not null
     union all
     select stream ->> 'text' from inbox i join turns on turns.id = turn_id
     where i.conversation_id = (table c) and status = 'pending' and stream is not null
     limit 1`,
    [conversationKey],
  );
  return found?.text ?? null;
}
