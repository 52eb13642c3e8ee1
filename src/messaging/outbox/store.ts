import type { Destination, Stream } from "../../domain/adapter.ts";
import type { Place } from "../../domain/message.ts";
import { type Guard, type Post, URGENCIES } from "../../domain/post.ts";
import type { Reply } from "../../domain/reply.ts";
import { cleanJson } from "../../domain/text.ts";
import { maybeOne, one, type Sql } from "../../infra/postgres/database.ts";
import { currentTrace, idsOf } from "../../infra/tracing.ts";
import { markerFor } from "./marker.ts";

// Storing a post, and what other modules may ask about stored ones.
// Three things have other names in the table: a destination's key is `lane`, the conditional lines are `notices`,
// and a guard's audience key is `clearance`.

export function destinationKey(to: Destination): string {
  return "user" in to ? `${to.platform}:${to.user}` : `${to.platform}:${to.channel}/${to.thread ?? ""}`;
}

export function storedGuard(guard: Guard | undefined): object | null {
  if (!guard) return null;
  const { audienceKey, ...rest } = guard;
  return { ...rest, clearance: audienceKey };
}

/** Of the message that is being handled, if one is. */
export function currentTraceId(): string | null {
  const trace = currentTrace();
  return trace && idsOf(trace).traceId;
}

export const BELOW_ORDINARY = -1;

export function storedUrgency({ urgency = "ordinary" }: Post): number {
  return urgency === "bulk" ? BELOW_ORDINARY : URGENCIES.indexOf(urgency);
}

export async function enqueue(sql: Sql, given: Post): Promise<string> {
  const post = cleanJson(given);
  const traceId = currentTraceId();
  // Anyone can be a new guest, so the guests of one network count as one asker.
  const { id } = await one<{ id: string }>(
    sql,
    `insert into outbox (kind, conversation_id, platform, lane, destination, guard, under_id, file_id, status, trace,
                         body, notices, if_taken_over, marker, delivery_ref, urgency, attaches_long_text,
                         maybe_sent_since, fairness_key, follows_id)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17,
             (select waiting_since from restored_work where trace_id = $18),
             md5(coalesce((select network from inbox where sender = $19 order by received_at desc limit 1), $19)), $20)
     returning id`,
    [
      post.kind,
      post.conversationId,
      post.to.platform,
      destinationKey(post.to),
      post.to,
      storedGuard(post.guard),
      post.underPostId,
      post.fileId,
      post.held || post.followsPostId ? "held" : "pending",
      currentTrace(),
      JSON.stringify(post.body),
      JSON.stringify(post.conditionalLines ?? []),
      post.ifTakenOver && JSON.stringify(post.ifTakenOver),
      markerFor(post, traceId),
      post.deliveryRef,
      storedUrgency(post),
      post.kind === "note",
      traceId,
      post.asker ?? post.guard?.asker ?? post.conversationId,
      post.followsPostId,
    ],
  );
  return id;
}

/**
 * Has a new post take the place of a stream. It is then never dropped, since the stream would stay half written:
 * `ifTakenOver` is said if nothing else would be. False for a post that is held.
 */
export async function replaceStream(
  sql: Sql,
  postId: string,
  stream: Stream,
  ifTakenOver: Reply,
): Promise<boolean> {
  const { rowCount } = await sql.query(
    `update outbox set stream = $2, if_taken_over = case when if_taken_over = '[]' then $3 else if_taken_over end
     where id = $1 and status = 'pending'`,
    [postId, stream, JSON.stringify(ifTakenOver)],
  );
  return Boolean(rowCount);
}

/** Whether a place is the thread of one of our cards or, where there are no threads, a chat that holds any. */
export async function isUnderCard(sql: Sql, { platform, channel, thread }: Place): Promise<boolean> {
  const card = await maybeOne(
    sql,
    `select from outbox where kind = 'card' and ($3::text is null or platform_post_id = $3)
       and platform = $1 and destination ->> 'channel' = $2 limit 1`,
    [platform, channel, thread],
  );
  return card !== null;
}

/** Whether a place is the thread of a notice that belongs to no conversation, such as an announcement. */
export async function isUnderNotice(sql: Sql, { platform, channel, thread }: Place): Promise<boolean> {
  const notice = await maybeOne(
    sql,
    `select from outbox where kind = 'notice' and conversation_id is null and platform_post_id = $3
       and platform = $1 and destination ->> 'channel' = $2 limit 1`,
    [platform, channel, thread],
  );
  return notice !== null;
}

/** Whether any of our cards has gone to this place's channel. */
export function holdsCards(sql: Sql, place: Place): Promise<boolean> {
  return isUnderCard(sql, { ...place, thread: null });
}

/** The desk's messages that wait in a conversation. */
export async function waitingNotices(sql: Sql, conversationId: string): Promise<Reply[]> {
  const query =
    "select body from outbox where conversation_id = $1 and kind = 'notice' and status = 'pending' order by id";
  return (await sql.query<{ body: Reply }>(query, [conversationId])).rows.map(({ body }) => body);
}
