import { lockKey, type Sql } from "../../infra/postgres/database.ts";
import { markDropped } from "./progress.ts";
import type { LeasedPost } from "./scheduling.ts";
import { destinationKey } from "./store.ts";

/**
 * Replaces an alert to a group with one to each of its members, and returns the new posts. Someone who was also
 * named, or is in two of the groups, gets one: the alerts of one transaction have the same `created_at`.
 */
export async function copyToMembers(sql: Sql, alert: LeasedPost, members: string[]): Promise<string[]> {
  await lockKey(sql, "alerts to groups");
  if (!(await markDropped(sql, alert))) return [];
  const { platform } = alert.to;
  const { rows } = await sql.query<{ id: string }>(
    `insert into outbox (kind, platform, lane, destination, body, status, trace, created_at, maybe_sent_since, marker,
                         urgency, fairness_key)
     select kind, platform, member.lane, destination || jsonb_build_object('user', member.id), body, 'pending', trace,
            created_at, maybe_sent_since, md5(marker || member.id)::uuid, urgency, fairness_key
     from outbox alert, unnest($2::text[], $3::text[]) member(id, lane)
     where alert.id = $1 and not exists (
       select from outbox where created_at = alert.created_at and lane = member.lane and body = alert.body)
     returning id`,
    [alert.id, members, members.map((user) => destinationKey({ platform, user }))],
  );
  return rows.map(({ id }) => id);
}
