import { type Address, splitAddress } from "../../domain/people.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import { moveConversations, moveMessages } from "../../messaging/moved-channel.ts";
import { movePending } from "../../pending/moved-channel.ts";
import { moveLink } from "../../people/links.ts";
import { moveParticipants } from "../../tickets/in-channel.ts";

async function moveDesksRows(tx: Transaction, from: Address, to: Address): Promise<void> {
  const id = splitAddress(to).id;
  // A mode that the new id has been given already is the later one.
  await tx.query(
    `with old as (delete from channel_modes where address = $1 returning mode, follows_all)
     insert into channel_modes (address, mode, follows_all) select $2, mode, follows_all from old on conflict do nothing`,
    [from, to],
  );
  await tx.query(
    "delete from channel_questions where channel = $1 and exists (select from channel_questions where channel = $2)",
    [from, to],
  );
  await tx.query("update channel_questions set channel = $2 where channel = $1", [from, to]);
  await tx.query("update channel_questions set triage = $2 where triage = $1", [from, to]);
  await tx.query("update cards set channel = $2 where channel = $1", [from, to]);
  await tx.query(
    `update watches set channel = $2, actor = jsonb_set(actor, '{chat,place,channel}', to_jsonb($3::text)) where channel = $1`,
    [from, to, id],
  );
  await tx.query(
    `update ticketless_alerts set actor = jsonb_set(actor, '{chat,place,channel}', to_jsonb($2::text))
     where (actor #>> '{chat,place,platform}') || ':' || (actor #>> '{chat,place,channel}') = $1`,
    [from, splitAddress(to).id],
  );
}

/** All that is stored under a channel's old id follows it. Locks are taken in their one order: conversations, then tickets. */
export async function moveChannel(tx: Transaction, from: Address, to: Address): Promise<void> {
  await moveConversations(tx, from, to);
  await moveParticipants(tx, from, to);
  await moveLink(tx, from, to);
  await movePending(tx, from, to);
  await moveDesksRows(tx, from, to);
  await moveMessages(tx, from, to);
}
