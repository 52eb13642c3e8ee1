import type { Address } from "../../domain/people.ts";
import { maybeOne, one, type Sql } from "../../infra/postgres/database.ts";

// What one sender has sent before.

/** A workflow's forms count as its own. */
const FROM_SENDER = "(sender = $1 or starts_with(sender, $1 || '.form-'))";

/** Whether a message of theirs got no answer for this reason, within that time. */
export async function wasMetWithSilence(
  sql: Sql,
  sender: Address,
  reason: string,
  withinMs: number,
): Promise<boolean> {
  const query = `select from inbox
    where ${FROM_SENDER} and reason = $2 and received_at > now() - $3 * interval '1 ms' limit 1`;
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
    where ${FROM_SENDER} and key <> $2 and received_at > now() - $3 * interval '1 ms' and content ? 'app' and status <> 'silent'`;
  return (await one<{ count: number }>(sql, query, [sender, exceptKey, withinMs])).count;
}

export async function hasWrittenIn(sql: Sql, sender: Address, conversationId: string): Promise<boolean> {
  const query = "select from inbox where conversation_id = $2 and sender = $1 limit 1";
  return (await maybeOne(sql, query, [sender, conversationId])) !== null;
}
