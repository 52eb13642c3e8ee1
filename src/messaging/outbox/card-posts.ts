import type { Place } from "../../domain/message.ts";
import type { Address } from "../../domain/people.ts";
import type { Reply } from "../../domain/reply.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { maybeOne, one } from "../../infra/postgres/database.ts";
import { BELOW_ORDINARY } from "./store.ts";

// Look-ups for whoever keeps the id of a card's post.

/** The cards that begin this place's thread. */
export async function cardPostsAt(sql: Sql, { platform, channel, thread }: Place): Promise<string[]> {
  const { rows } = await sql.query<{ id: string }>(
    "select id from outbox where kind = 'card' and platform_post_id = $3 and platform = $1 and destination ->> 'channel' = $2",
    [platform, channel, thread],
  );
  return rows.map(({ id }) => id);
}

/** The last note under a card, or else the card. */
export async function lastPostInThread(sql: Sql, cardPostId: string): Promise<string> {
  const query = "select coalesce(max(id), $1) as id from outbox where under_id = $1 and kind = 'note'";
  return (await one<{ id: string }>(sql, query, [cardPostId])).id;
}

/** Why a post has not been sent, if an attempt has failed. */
export async function problemOfPost(sql: Sql, postId: string): Promise<string | null> {
  const query = "select last_error from outbox where id = $1 and status <> 'sent'";
  return (await maybeOne<{ last_error: string | null }>(sql, query, [postId]))?.last_error ?? null;
}

export async function bodyOfPost(sql: Sql, postId: string): Promise<Reply> {
  return (
    (await maybeOne<{ body: Reply }>(sql, "select body from outbox where id = $1", [postId]))?.body ?? []
  );
}

export interface PostState {
  id: string;
  status: "held" | "pending" | "sent" | "failed" | "dropped";
}

export async function statesOf(sql: Sql, postIds: string[]): Promise<PostState[]> {
  return (await sql.query<PostState>("select id, status from outbox where id = any($1)", [postIds])).rows;
}

/** The platform's ids of those of these posts that have been sent. */
export async function platformIdsOf(sql: Sql, postIds: string[]): Promise<Map<string, string>> {
  const { rows } = await sql.query<{ id: string; platform_post_id: string }>(
    "select id, platform_post_id from outbox where id = any($1) and platform_post_id is not null",
    [postIds],
  );
  return new Map(rows.map(({ id, platform_post_id }) => [id, platform_post_id]));
}

/** The waiting cards of each channel that has at least `count`, is taking posts, and has left one for `waitMs`. */
export async function cardBacklogs(
  sql: Sql,
  count: number,
  waitMs: number,
): Promise<{ channel: Address; postIds: string[] }[]> {
  const { rows } = await sql.query<{ channel: Address; postIds: string[] }>(
    `select channel_key as channel, array_agg(id::text) as "postIds" from outbox
     where status = 'pending' and kind = 'card' and urgency > ${BELOW_ORDINARY} and maybe_sent_since is null
     group by channel_key having count(*) >= $1 and min(created_at) < now() - $2 * interval '1 ms' and not bool_or(is_failing)`,
    [count, waitMs],
  );
  return rows;
}

/** Lets all other posts go before these cards, which then mention nobody. Returns those that still waited. */
export async function deferCards(sql: Sql, postIds: string[]): Promise<string[]> {
  const { rows } = await sql.query<{ id: string }>(
    `update outbox set urgency = ${BELOW_ORDINARY}, body = jsonb_set(body, '{0,people}', '[]', false),
       guard = jsonb_set(guard, '{withheld,0,people}', '[]', false)
     where id in (select id from outbox where id = any($1) and status = 'pending' and urgency > ${BELOW_ORDINARY} for update skip locked)
     returning id`,
    [postIds],
  );
  return rows.map(({ id }) => id);
}
