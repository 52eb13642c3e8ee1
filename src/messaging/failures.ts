import type { Address } from "../domain/people.ts";
import type { Post } from "../domain/post.ts";
import { one, type Sql } from "../infra/postgres/database.ts";
import { failedIn } from "./retry.ts";

// Messages and posts that have failed or wait, with what is needed to tell a person of them.

export interface Work {
  /** A message, such as `m41`, or a post, such as `p97`. */
  id: string;
  kind: "message" | Post["kind"];
  status: "held" | "pending" | "answered" | "silent" | "sent" | "failed" | "dropped";
  platform: string;
  /** A message's sender, or whom a post is for. Null where several could be meant. */
  person: Address | null;
  channel: Address | null;
  reason: string;
  /** When it ended, or while it waits, when it came. */
  at: Date;
  conversationId: string | null;
  /** Of a post that delivers a ticket's reply or reminder. */
  ticketId: number | null;
  /** Of the post itself and the one that it goes under, either of which may be a card. */
  postIds: string[];
}

const MESSAGES = `
  select 'm' || inbox.id as id, 'message' as kind, status, split_part(sender, ':', 1) as platform, sender as person,
         null as channel, coalesce(last_error, reason, '') as reason, coalesce(finished_at, received_at) as at,
         inbox.conversation_id as "conversationId", null::int as "ticketId", '{}'::text[] as "postIds"
  from inbox left join turns on turns.id = turn_id`;

const POSTS = `
  select 'p' || id, kind, status, platform,
         coalesce(platform || ':' || (destination ->> 'user'), guard ->> 'asker',
                  (select min(sender) from inbox where conversation_id = outbox.conversation_id having count(distinct sender) = 1)),
         channel_key, coalesce(last_error, ''), coalesce(finished_at, created_at), conversation_id,
         (delivery_ref ->> 'ticketId')::int, array_remove(array[id, under_id], null)::text[]
  from outbox`;

export async function countFailed(sql: Sql): Promise<number> {
  const { count } = await one<{ count: number }>(
    sql,
    `select (select count(*)::int from inbox where status = 'failed')
          + (select count(*)::int from outbox where status = 'failed') as count`,
  );
  return count;
}

/** The latest first. */
export async function failedWork(sql: Sql, limit: number, offset: number): Promise<Work[]> {
  const query = `${MESSAGES} where status = 'failed' union all ${POSTS} where status = 'failed' order by at desc, id limit $1 offset $2`;
  return (await sql.query<Work>(query, [limit, offset])).rows;
}

/** Whatever has become of them. */
export async function workWithIds(sql: Sql, ids: string[]): Promise<Work[]> {
  const { messageIds, postIds } = failedIn(ids);
  const query = `${MESSAGES} where inbox.id = any($1) union all ${POSTS} where id = any($2)`;
  return (await sql.query<Work>(query, [messageIds, postIds])).rows;
}
