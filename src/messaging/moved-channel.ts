import { type Address, splitAddress } from "../domain/people.ts";
import type { Transaction } from "../infra/postgres/database.ts";

/** As SQL: the key, with the new address ($2) at its start in place of the old one ($1). */
function moved(key: string): string {
  return `$2 || substr(${key}, length($1) + 1)`;
}

const IS_IN_CHANNEL = "(key = $1 or starts_with(key, $1 || '/'))";

/** For a channel that has a new id. It locks the conversations. */
export async function moveConversations(tx: Transaction, from: Address, to: Address): Promise<void> {
  // A message may have come under the new id first. Its conversation keeps its work, and gives way to the older one.
  await tx.query(
    `update conversations set key = key || '#' || id
     where key in (select ${moved("key")} from conversations where ${IS_IN_CHANNEL})`,
    [from, to],
  );
  // A turn in hand would answer to the old id. With the fence moved on, it starts again.
  await tx.query(
    `update conversations set key = ${moved("key")}, fence = fence + 1, busy_until = now() where ${IS_IN_CHANNEL}`,
    [from, to],
  );
}

/** The same for its messages and posts. */
export async function moveMessages(tx: Transaction, from: Address, to: Address): Promise<void> {
  const values = [from, to, splitAddress(to).id];
  await tx.query(
    `update inbox old set place = jsonb_set(place, '{channel}', to_jsonb($3::text)),
       key = case when starts_with(key, $1 || ':') and not exists (select from inbox where key = ${moved("old.key")})
                  then ${moved("key")} else key end
     where (place ->> 'platform') || ':' || (place ->> 'channel') = $1`,
    values,
  );
  // A post that is on its way stays marked so, and is looked for before it is sent again.
  await tx.query(
    `update outbox set destination = jsonb_set(destination, '{channel}', to_jsonb($3::text)), lane = ${moved("lane")},
       fence = fence + 1, busy_until = case when in_flight_since is null then '-infinity' else busy_until end
     where channel_key = $1`,
    values,
  );
  await tx.query(
    `update outbox set guard = jsonb_set(guard, '{place,channel}', to_jsonb($2::text))
     where status <> 'sent' and (guard #>> '{place,platform}') || ':' || (guard #>> '{place,channel}') = $1`,
    [from, splitAddress(to).id],
  );
}
