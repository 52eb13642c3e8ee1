import type { Place } from "../../domain/message.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { maybeOne, one } from "../../infra/postgres/database.ts";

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

export interface PostState {
  id: string;
  status: "held" | "pending" | "sent" | "failed" | "dropped";
}

export async function statesOf(sql: Sql, postIds: string[]): Promise<PostState[]> {
  return (await sql.query<PostState>("select id, status from outbox where id = any($1)", [postIds])).rows;
}
