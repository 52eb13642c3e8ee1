import type { Desk, Work } from "../../desk/desk.ts";
import { inPlace } from "../../domain/adapter.ts";
import type { Address } from "../../domain/people.ts";
import { say } from "../../domain/reply.ts";
import { lockKey, one } from "../../infra/postgres/database.ts";
import type { Filed } from "./filing.ts";

/** In SQL: the sender has sent fewer than `limit` messages in the last minute, and none of theirs is being held back. */
export function isCalm(sender: string, limit: string): string {
  return `(select count(*) from inbox where sender = ${sender} and received_at > now() - interval '1 minute') < ${limit}
    and not exists (select from inbox where sender = ${sender} and status = 'pending' and (is_lead_in or is_slowed))`;
}

/**
 * Decides when a stored message may be answered. A "hi" waits a moment for the request behind it, and that request
 * ends the wait. Someone who floods the bot has their messages spaced out; none is dropped, and nobody else waits.
 */
export async function pace(
  { policy, wording }: Desk,
  work: Work,
  id: string,
  sender: Address,
  filed: Filed,
  isLeadIn: boolean,
): Promise<void> {
  const { sql } = work;
  const { conversationId, place } = filed;
  await lockKey(sql, `pace of ${sender}`);
  const { recent, was_told, queue_ends } = await one<{
    recent: number;
    was_told: boolean;
    queue_ends: Date | null;
  }>(
    sql,
    `select count(*)::int as recent, coalesce(bool_or(is_slowed), false) as was_told,
            (select max(not_before) from inbox where sender = $1 and status = 'pending' and is_slowed) as queue_ends
     from inbox where sender = $1 and received_at > now() - interval '1 minute' and conversation_id is not null`,
    [sender],
  );
  const isSlowed = recent > policy.flood.messages_a_minute || queue_ends !== null;
  const waitMs = isSlowed ? policy.flood.then_one_every : isLeadIn ? policy.bursts.wait : 0;
  await sql.query(
    `update inbox set not_before = greatest(now(), $4) + $5 * interval '1 ms',
       is_slowed = is_slowed or (id = $1 and $6), is_lead_in = is_lead_in or (id = $1 and $7)
     where conversation_id = $2 and sender = $3 and status = 'pending' and turn_id is null
       and (id = $1 or is_lead_in and not is_slowed)`,
    [id, conversationId, sender, queue_ends, waitMs, isSlowed, isLeadIn],
  );
  if (isSlowed && !was_told && queue_ends === null && filed.addressee === "bot") {
    await work.post({ kind: "reply", conversationId, to: inPlace(place), body: [say(wording("slow_down"))] });
  }
}
