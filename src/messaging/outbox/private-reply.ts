import { one, type Sql } from "../../infra/postgres/database.ts";

/** The answer that went privately, for a turn whose reply in the place only says so. It is queued just before that. */
export async function privateReplyBefore(
  sql: Sql,
  conversationId: string,
  replyId: string,
): Promise<string | null> {
  const query = `select max(id) as id from outbox
    where conversation_id = $1 and id < $2 and kind = 'reply' and file_id is null and not destination ? 'channel'`;
  return (await one<{ id: string | null }>(sql, query, [conversationId, replyId])).id;
}
