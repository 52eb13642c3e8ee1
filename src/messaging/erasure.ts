import type { Address } from "../domain/people.ts";
import type { Mentions } from "../infra/erasure/mentions.ts";
import type { ErasurePart } from "../infra/erasure/part.ts";
import { THREADS_THAT_MATCH } from "../infra/postgres/checkpoints.ts";
import { maybeOne, one, type Sql } from "../infra/postgres/database.ts";
import { removeTheirs } from "./erasure/remove.ts";
import { stripFromOthers } from "./erasure/strip.ts";
import { MESSAGING_FINDS } from "./erasure/theirs.ts";

export const messagingErasure: ErasurePart = {
  finds: MESSAGING_FINDS,
  remove: removeTheirs,
  strip: stripFromOthers,
};

const THEIR_PLACES = "table their_conversations union table touched_conversations";

/** Those that are known to be places in which others write. */
export async function channelsAmong(sql: Sql, addresses: Address[]): Promise<Address[]> {
  const { rows } = await sql.query<{ address: Address }>(
    `select address from unnest($1::text[]) address
     where exists (select from conversations where split_part(key, '/', 1) = address and started_by <> address)`,
    [addresses],
  );
  return rows.map(({ address }) => address);
}

export async function hasWritten(sql: Sql, who: Address): Promise<boolean> {
  return (await maybeOne(sql, "select from inbox where sender = $1 limit 1", [who])) !== null;
}

/** A turn in hand must not commit what it has read. With the fence moved on, it starts again once the erasure is over. */
export async function stopTurns(sql: Sql, { sieve }: Mentions): Promise<void> {
  await sql.query({
    text: `update conversations set fence = fence + 1 where id::text in (
             select id::text from (${THEIR_PLACES}) places
             union select conversation_id::text from inbox where content::text ~* $1
             union select conversation_id::text from outbox where body::text ~* $1
             union ${THREADS_THAT_MATCH})`,
    values: [sieve],
  });
}

/** Those that held anything of the customer, once every part has run. */
export async function countConversations(sql: Sql): Promise<number> {
  const query = `select count(id)::int from (${THEIR_PLACES} union select conversation_id from rewritten) places`;
  return (await one<{ count: number }>(sql, query)).count;
}
