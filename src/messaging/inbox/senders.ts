import type { Address } from "../../domain/people.ts";
import { maybeOne, one, type Sql } from "../../infra/postgres/database.ts";

// What one sender has sent before.

/** Whether a message of theirs was left unread for this reason, within that time. */
export async function wasLeftUnread(
  sql: Sql,
  sender: Address,
  reason: string,
  withinMs: number,
): Promise<boolean> {
  const query = `select from inbox
    where sender = $1 and reason = $2 and received_at > now() - $3 * interval '1 ms' limit 1`;
  return (await maybeOne(sql, query, [sender, reason, withinMs])) !== null;
}

/** How many of their other messages that were for the bot came through an app within that time. */
export async function countSentByApp(
  sql: Sql,
  sender: Address,
  exceptKey: string,
  withinMs: number,
): Promise<number> {
  const query = `select count(*)::int from inbox
    where sender = $1 and key <> $2 and received_at > now() - $3 * interval '1 ms' and content ? 'app' and status <> 'silent'`;
  return (await one<{ count: number }>(sql, query, [sender, exceptKey, withinMs])).count;
}

export async function hasWrittenIn(sql: Sql, sender: Address, conversationId: string): Promise<boolean> {
  const query = "select from inbox where conversation_id = $2 and sender = $1 limit 1";
  return (await maybeOne(sql, query, [sender, conversationId])) !== null;
}
