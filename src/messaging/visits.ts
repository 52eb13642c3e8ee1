import { maybeOne, type Sql } from "../infra/postgres/database.ts";
import { DELIVERED_IN_PLACE } from "./transcript.ts";

// What a web chat's visitor has seen, and where. Conversations are named by their keys.

const UNSEEN_POSTS = `outbox where conversation_id = c.id and ${DELIVERED_IN_PLACE} and finished_at > c.seen_at`;
const UNSEEN_REPLIES = `${UNSEEN_POSTS} and delivery_ref #>> '{reply,writer}' is not null`;

/** As entries' ids. */
export async function unseenIn(sql: Sql, keys: string[]): Promise<string[]> {
  const { rows } = await sql.query<{ id: string }>(
    `select 'p' || post.id as id
     from conversations c, lateral (select id from ${UNSEEN_POSTS} order by id desc limit 100) post
     where key = any($1) order by post.id`,
    [keys],
  );
  return rows.map(({ id }) => id);
}

/** They have seen this post, and all that was delivered before it. */
export async function markSeen(sql: Sql, keys: string[], postId: string): Promise<void> {
  await sql.query(
    `update conversations set seen_at = post.finished_at, mailed_at = null
     from (select finished_at from outbox
           where id = $2 and status = 'sent' and conversation_id in (select id from conversations where key = any($1))) post
     where key = any($1) and seen_at < post.finished_at`,
    [keys, postId],
  );
}

export async function notePage(sql: Sql, key: string, page: string): Promise<void> {
  await sql.query("update conversations set page = $2 where key = $1 and page is distinct from $2", [
    key,
    page,
  ]);
}

/** Of those from staff. */
export function oldestUnseenReply(sql: Sql, conversationId: string): Promise<{ ageMs: number } | null> {
  return maybeOne(
    sql,
    `select extract(epoch from now() - finished_at)::float * 1000 as "ageMs"
     from conversations c, lateral (select finished_at from ${UNSEEN_REPLIES} order by finished_at limit 1) reply
     where id = $1`,
    [conversationId],
  );
}

export interface MissedReply {
  key: string;
  page: string | null;
  language: string | null;
}

/**
 * Notes that the visitor is being mailed. Null if they have seen every reply from staff, or have been mailed and have
 * not been back since.
 */
export function takeMissedReply(sql: Sql, conversationId: string): Promise<MissedReply | null> {
  return maybeOne<MissedReply>(
    sql,
    `update conversations c set mailed_at = now()
     where id = $1 and exists (select from ${UNSEEN_REPLIES})
       and (mailed_at is null or exists (select from inbox where conversation_id = c.id and received_at > mailed_at))
     returning key, page, language`,
    [conversationId],
  );
}
