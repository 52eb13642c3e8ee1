import type { Sql } from "../infra/postgres/database.ts";
import { MINUTE_MS, SECOND_MS } from "../infra/time.ts";

/** No lease, and no pause after a failed turn, is this long. */
const LONGEST_HOLD_MS = MINUTE_MS + 5 * SECOND_MS;

/**
 * Waits are stored as times, so a database clock that is set back would lengthen each by the whole step.
 * This finds waiting work that seems to come from the future, and brings it back. Returns the number of rows.
 */
export async function undoClockStep(sql: Sql, leaseMs: number): Promise<number> {
  const { rowCount } = await sql.query(
    `with messages as (
       update inbox set not_before = now() + (not_before - received_at), received_at = now()
       where status = 'pending' and received_at > now() + interval '1 second' returning 1
     ), holds as (
       update conversations set busy_until = now()
       where id in (select conversation_id from inbox where status = 'pending')
         and busy_until > now() + $2 * interval '1 ms' returning 1
     ), posts as (
       update outbox set created_at = now(), busy_until = least(busy_until, now() + $1 * interval '1 ms')
       where status = 'pending' and created_at > now() + interval '1 second' returning 1
     )
     table messages union all table holds union all table posts`,
    [leaseMs, Math.max(LONGEST_HOLD_MS, leaseMs + 5 * SECOND_MS)],
  );
  return rowCount ?? 0;
}
