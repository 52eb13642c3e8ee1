import type { Sql } from "../infra/postgres/database.ts";
import type { JobKind, Wake } from "../infra/queue.ts";

const MOST_A_SWEEP = 200;

/**
 * Wakes whatever waits and has no live worker: after a crash, a pause, or a lost wake-up.
 * Work under a second old is left to the wake-up that came with it.
 */
export async function sweep(sql: Sql, platforms: string[], wake: Wake): Promise<void> {
  const { rows } = await sql.query<{ kind: JobKind; id: string }>(
    `(select 'turn' as kind, c.id::text from inbox join conversations c on c.id = conversation_id
      where status = 'pending' and platform = any($1) and busy_until <= now()
        and not_before <= now() and received_at < now() - interval '1 second'
      group by c.id order by min(inbox.id) limit $2)
     union all
     (select 'post', id::text from (
        select distinct on (lane) id, busy_until, created_at from outbox
        where status = 'pending' and platform = any($1) order by lane, id
      ) first_in_lane
      where busy_until <= now() and created_at < now() - interval '1 second'
      order by first_in_lane.id limit $2)`,
    [platforms, MOST_A_SWEEP],
  );
  for (const { kind, id } of rows) await wake(kind, id);
}
