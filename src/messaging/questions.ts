import type { Action } from "../domain/message.ts";
import type { Address } from "../domain/people.ts";
import { buttonsIn, type Reply } from "../domain/reply.ts";
import type { TurnRef } from "../domain/turn.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";

// A question is a post with buttons. Their id says what it is about, which is no concern of this module.

/** A question further back than this can be answered only by its button. */
const POSTS_SEARCHED = 50;

/** The last post that asked about something. */
export interface AskedQuestion {
  buttonId: string;
  createdAt: Date;
  wentPrivately: boolean;
  /** An earlier post asked the same. */
  isRepeat: boolean;
  /** It was delivered before the turn's first message arrived, and nothing else was said in between. */
  isLastSaid: boolean;
}

export interface QuestionSearch {
  turn: TurnRef;
  asker: Address;
  buttonIds: string[];
  /** Other conversations, whose posts count if they went to someone's direct messages. */
  privatePostsOf: string[];
}

// A post's `last_message_id` is the newest message that had arrived when it was sent.
const WAS_DELIVERED_FIRST = "post.status = 'sent' and post.last_message_id < answer.id";
const MESSAGE_SINCE = `exists (
  select from inbox where id > post.last_message_id and id < answer.id
    and (conversation_id = $1 or sender = $3 and conversation_id is not null))`;
/** The posts of one turn have one `created_at`, and count as one. */
const POST_SINCE = `exists (
  select from outbox later
  where later.conversation_id = $1 and later.status = 'sent' and later.kind in ('reply', 'notice')
    and (later.last_message_id, later.id) > (post.last_message_id, post.id)
    and later.created_at <> post.created_at)`;

/** A post that was dropped or refused has asked nothing, and is left out. */
export async function findQuestions(sql: Sql, search: QuestionSearch): Promise<AskedQuestion[]> {
  const { turn, asker, buttonIds, privatePostsOf } = search;
  const { rows } = await sql.query<AskedQuestion>(
    `with recent_posts as (
       (select id from outbox where conversation_id = $1 and kind = 'reply' order by id desc limit ${POSTS_SEARCHED})
       union
       select id from outbox where conversation_id = any($5) and destination ? 'user'
     ), asked as (
       select button #>> '{}' as button_id, min(id) as first_post_id, max(id) as last_post_id
       from recent_posts join outbox using (id)
       cross join jsonb_path_query(body, '$[*].buttons[*].press.id') button
       where status in ('held', 'pending', 'sent') and button #>> '{}' = any($4)
       group by button_id
     ), answer as (select min(id) as id from inbox where turn_id = $2)
     select button_id as "buttonId", post.created_at as "createdAt", post.destination ? 'user' as "wentPrivately",
       last_post_id <> first_post_id as "isRepeat",
       coalesce(${WAS_DELIVERED_FIRST} and not ${MESSAGE_SINCE} and not ${POST_SINCE}, false) as "isLastSaid"
     from asked join outbox post on post.id = last_post_id cross join answer`,
    [turn.conversationId, turn.id, asker, buttonIds, privatePostsOf],
  );
  return rows;
}

/** Whether a post with this button has been delivered. */
export async function wasAsked(sql: Sql, conversationId: string, buttonId: string): Promise<boolean> {
  const { rowCount } = await sql.query(
    `select from outbox, jsonb_path_query(body, '$[*].buttons[*].press.id') button
     where conversation_id = $1 and status = 'sent' and button #>> '{}' = $2 limit 1`,
    [conversationId, buttonId],
  );
  return Boolean(rowCount);
}

export async function buttonIdsIn(sql: Sql, postId: string): Promise<string[]> {
  const post = await maybeOne<{ body: Reply }>(sql, "select body from outbox where id = $1", [postId]);
  return buttonsIn(post?.body ?? []).map(({ press }) => press.id);
}

/** What someone has pressed so far, of the buttons with this id. */
export async function pressesOn(
  sql: Sql,
  conversationId: string,
  sender: Address,
  buttonId: string,
): Promise<Action[]> {
  const { rows } = await sql.query<{ action: Action }>(
    `select content #>> '{press,action}' as action from inbox
     where conversation_id = $1 and sender = $2 and content #>> '{press,id}' = $3`,
    [conversationId, sender, buttonId],
  );
  return rows.map(({ action }) => action);
}
