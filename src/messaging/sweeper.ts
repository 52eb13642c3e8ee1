import type { Sql } from "../infra/postgres/database.ts";
import type { JobKind, Wake } from "../infra/queue.ts";
import { RELEASE_CORRECTIONS } from "./outbox/conditional-lines.ts";

const MOST_A_SWEEP = 200;

/** Conversations with a quick message come first, so that no backlog of questions can crowd them out. */
const CONVERSATIONS = `select case when bool_or(is_quick) then 'quick' else 'turn' end as kind, c.id::text
  from inbox join conversations c on c.id = conversation_id
  where status = 'pending' and platform = any($1) and busy_until <= now() and not_before <= now()
  group by c.id having min(received_at) < now() - interval '1 second'
  order by bool_or(is_quick) desc, min(inbox.id) limit $2`;

/** One post stands for its channel, since the sender chooses what goes first. */
const CHANNELS = `select 'post', min(id)::text from (
    select distinct on (channel_key, ordering_key) id, channel_key, busy_until, created_at,
      max(urgency) over (partition by channel_key, ordering_key) as urgency
    from outbox where status = 'pending' and platform = any($1) order by channel_key, ordering_key, id
  ) oldest
  where busy_until <= now() and created_at < now() - interval '1 second'
  group by channel_key order by max(urgency) desc, min(id) limit $2`;

/**
 * Wakes whatever waits and has no live worker: after a crash, a pause, or a lost wake-up.
 * Work under a second old is left to the wake-up that came with it.
 */
export async function sweep(sql: Sql, platforms: string[], wake: Wake): Promise<void> {
  const { rows } = await sql.query<{ kind: JobKind; id: string }>(
    `with released as (${RELEASE_CORRECTIONS}) (${CONVERSATIONS}) union all (${CHANNELS})`,
    [platforms, MOST_A_SWEEP],
  );
  for (const { kind, id } of rows) await wake(kind, id);
}
