import { one, type Sql } from "../infra/postgres/database.ts";

// What waits and what has failed, for `deskhand status` and the metrics.

/** A message, with an id such as `m41`, or a post, such as `p97`. */
export interface BacklogItem {
  id: string;
  what: string;
  reason: string;
  at: Date;
}

export type MessageCounts = Record<"pending" | "answered" | "silent" | "failed", number>;

export interface BacklogSize {
  messages_waiting: number;
  queue_age_seconds: number;
  posts_waiting: number;
  outbox_age_seconds: number;
  messages_failed: number;
  posts_failed: number;
}

const POST = "'p' || id, case kind when 'mail' then kind else kind || ' to ' || rtrim(lane, '/') end";

export function countMessages(sql: Sql): Promise<MessageCounts> {
  return one(
    sql,
    `select count(*) filter (where status = 'pending')::int as pending,
            count(*) filter (where status = 'answered')::int as answered,
            count(*) filter (where status = 'silent')::int as silent,
            count(*) filter (where status = 'failed')::int as failed
     from inbox`,
  );
}

export async function oldestWaiting(sql: Sql, limit: number): Promise<BacklogItem[]> {
  const { rows } = await sql.query<BacklogItem>(
    `select 'm' || i.id as id, 'message from ' || sender as what, received_at as at,
       case when last_error is not null then 'to be tried again after: ' || last_error
            when not_before > now() then case when is_slowed then 'its sender is being slowed' else 'waiting for the rest of a burst' end
            when busy_until <= now() then 'no worker has taken it'
            when turn_id is null then 'behind an earlier message' else 'being answered' end as reason
     from inbox i join conversations c on c.id = conversation_id left join turns on turns.id = turn_id where status = 'pending'
     union all
     select ${POST}, created_at,
       case when failures > 0 then 'to be tried again after: ' || last_error when busy_until > now() then 'being sent'
            when exists (select from outbox where channel_key = o.channel_key and status = 'pending' and (id < o.id or urgency > o.urgency)) then 'behind an earlier post'
            else 'no worker has taken it' end
     from outbox o where status = 'pending'
     order by at limit $1`,
    [limit],
  );
  return rows;
}

export async function latestFailures(sql: Sql, limit: number): Promise<BacklogItem[]> {
  const { rows } = await sql.query<BacklogItem>(
    `select 'm' || inbox.id as id, 'message from ' || sender as what, coalesce(last_error, reason) as reason, received_at as at
     from inbox join turns on turns.id = turn_id where status = 'failed'
     union all
     select ${POST}, last_error, created_at from outbox where status = 'failed'
     order by at desc limit $1`,
    [limit],
  );
  return rows;
}

/** Quick at any size, since it reads only what waits or has failed. */
export function backlogSize(sql: Sql): Promise<BacklogSize> {
  return one(
    sql,
    `select (select count(*)::int from inbox where status = 'pending') as messages_waiting,
            (select greatest(extract(epoch from now() - min(received_at)), 0)::float from inbox where status = 'pending')
              as queue_age_seconds,
            (select count(*)::int from outbox where status = 'pending') as posts_waiting,
            (select greatest(extract(epoch from now() - min(created_at)), 0)::float from outbox where status = 'pending')
              as outbox_age_seconds,
            (select count(*)::int from inbox where status = 'failed') as messages_failed,
            (select count(*)::int from outbox where status = 'failed') as posts_failed`,
  );
}
