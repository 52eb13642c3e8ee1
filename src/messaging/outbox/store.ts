import type { Destination } from "../../domain/adapter.ts";
import type { Place } from "../../domain/message.ts";
import type { ConditionalLine, Guard, Post } from "../../domain/post.ts";
import { type Reply, say } from "../../domain/reply.ts";
import { cleanJson } from "../../domain/text.ts";
import { maybeOne, one, type Sql } from "../../infra/postgres/database.ts";
import { currentTrace, idsOf, type TraceRef } from "../../infra/tracing.ts";
import { markerFor } from "./marker.ts";

export interface OutboxRow {
  id: string;
  fence: number;
  marker: string;
  kind: Post["kind"];
  conversationId: string | null;
  to: Destination;
  body: Reply;
  guard: Guard | null;
  notices: ConditionalLine[];
  underPostId: string | null;
  /** The platform's id of the post that this one goes under or rewrites, once that has been sent. */
  under: string | null;
  fileId: string | null;
  receipt: object | null;
  pagesSent: number;
  inFlightSince: Date | null;
  /** After a restore: the database that was lost may have sent any of its pages since then. */
  maybeSentSince: Date | null;
  failures: number;
  refusals: number;
  ageMs: number;
  trace: TraceRef | null;
}

export interface PostState {
  id: string;
  platform: string;
  status: "held" | "pending" | "sent" | "failed" | "dropped";
}

/** A notice, once its wording is decided. */
export interface ClosingLine {
  text: string;
  isAboutAnswer: boolean;
}

type Held = Pick<OutboxRow, "id" | "fence">;

/** A mail can hold a code, and go to an address that is on no record any more. Neither is kept once it has gone. */
const FORGET_MAIL = `body = case when kind = 'mail' then '[]' else body end, lane = case when kind = 'mail' then kind else lane end,
  destination = case when kind = 'mail' then destination || '{"user": ""}' else destination end`;

/**
 * For a post whose body is replaced. It keeps its marker, so that after a restore either form counts as the post.
 * It cannot if a page has gone under that marker, or if it asked a question, which only its own words deliver.
 */
export const START_OVER = `pages_sent = 0,
  marker = case when pages_sent > 0 or kind = 'reply' and body @? '$[*].buttons' then gen_random_uuid() else marker end`;

export function laneOf(to: Destination): string {
  return "user" in to ? `${to.platform}:${to.user}` : `${to.platform}:${to.channel}/${to.thread ?? ""}`;
}

/** In the stored JSON, the audience key is called `clearance`. */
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

export async function enqueue(sql: Sql, given: Post): Promise<string> {
  const post = cleanJson(given);
  const {
    kind,
    conversationId,
    to,
    body,
    guard,
    conditionalLines = [],
    underPostId,
    fileId,
    ifTakenOver,
    held,
  } = post;
  const lists = [body, conditionalLines, ifTakenOver].map((list) => list && JSON.stringify(list));
  const traceId = currentTraceId();
  const { id } = await one<{ id: string }>(
    sql,
    `insert into outbox (kind, conversation_id, platform, lane, destination, guard, under_id, file_id, status, trace,
                         body, notices, if_taken_over, marker, receipt, maybe_sent_since)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15,
             (select waiting_since from restored_work where trace_id = $16)) returning id`,
    [
      kind,
      conversationId,
      to.platform,
      laneOf(to),
      to,
      storedGuard(guard),
      underPostId,
      fileId,
      held ? "held" : "pending",
      currentTrace(),
      ...lists,
      markerFor(post, traceId),
      post.receipt,
      traceId,
    ],
  );
  return id;
}

/** Leases the oldest waiting post in the lane of `postId`. Null when it is taken or paused: nothing overtakes it. */
export function takeNextInLane(
  sql: Sql,
  postId: string,
  platforms: string[],
  leaseMs: number,
): Promise<OutboxRow | null> {
  return maybeOne<OutboxRow>(
    sql,
    `update outbox o set fence = fence + 1, busy_until = now() + $3 * interval '1 ms',
       resumed_at = case when maybe_sent_since is not null then coalesce(resumed_at, now()) end
     where id = (select min(id) from outbox where status = 'pending' and lane = (select lane from outbox where id = $1))
       and status = 'pending' and platform = any($2) and busy_until <= now()
     returning id, fence, marker, kind, conversation_id as "conversationId", destination as "to", body, notices,
       guard || jsonb_build_object('audienceKey', guard -> 'clearance') as guard,
       (select platform_post_id from outbox where id = o.under_id) as under, under_id as "underPostId",
       file_id as "fileId", receipt, refusals, trace, pages_sent as "pagesSent",
       in_flight_since as "inFlightSince", maybe_sent_since as "maybeSentSince", failures,
       extract(epoch from now() - greatest(created_at, resumed_at))::float * 1000 as "ageMs"`,
    [postId, platforms, leaseMs],
  );
}

export async function statesOf(sql: Sql, postIds: string[]): Promise<PostState[]> {
  if (postIds.length === 0) return [];
  return (await sql.query<PostState>("select id, platform, status from outbox where id = any($1)", [postIds]))
    .rows;
}

/** Each of these changes a row only for its current holder, and says whether it did. */
async function change(sql: Sql, row: Held, assignments: string, values: unknown[] = []): Promise<boolean> {
  const query = `update outbox set ${assignments} where id = $1 and fence = $2 and status = 'pending'`;
  return Boolean((await sql.query(query, [row.id, row.fence, ...values])).rowCount);
}

/**
 * Called just before a send. It renews the lease, and fixes the wording, so that later attempts split it into the same
 * pages. The closing lines also join the two shorter forms that may yet be sent in the body's place.
 */
export function markInFlight(sql: Sql, row: Held, closing: ClosingLine[], leaseMs: number): Promise<boolean> {
  const asJson = (lines: ClosingLine[]): string => JSON.stringify(lines.map(({ text }) => say(text)));
  const assignments = `in_flight_since = coalesce(in_flight_since, now()), busy_until = now() + $5 * interval '1 ms',
    notices = '[]', body = body || $3, if_taken_over = if_taken_over || $4,
    guard = jsonb_set(guard, '{withheld}', (guard -> 'withheld') || $3)`;
  const withoutAnswer = closing.filter(({ isAboutAnswer }) => !isAboutAnswer);
  return change(sql, row, assignments, [asJson(closing), asJson(withoutAnswer), leaseMs]);
}

export function markPageSent(sql: Sql, row: Held, platformPostId: string, isLast: boolean): Promise<boolean> {
  const page =
    "pages_sent = pages_sent + 1, in_flight_since = null, platform_post_id = coalesce(platform_post_id, $3)";
  const done = `status = 'sent', finished_at = now(), last_message_id = (select max(id) from inbox), ${FORGET_MAIL}`;
  return change(sql, row, isLast ? `${page}, ${done}` : page, [platformPostId]);
}

export function markAttemptFailed(
  sql: Sql,
  row: Held,
  reason: string,
  maybePosted: boolean,
): Promise<boolean> {
  const assignments =
    "failures = failures + 1, last_error = $3, in_flight_since = case when $4 then in_flight_since end";
  return change(sql, row, assignments, [reason, maybePosted]);
}

export function markFailed(sql: Sql, row: Held, reason: string): Promise<boolean> {
  return change(
    sql,
    row,
    `status = 'failed', refusals = refusals + 1, last_error = $3, finished_at = now(), ${FORGET_MAIL}`,
    [reason],
  );
}

export function markDropped(sql: Sql, row: Held): Promise<boolean> {
  return change(sql, row, "status = 'dropped', finished_at = now()");
}

/** Starts the post over with what its guard says instead. */
export function withhold(sql: Sql, row: Held): Promise<boolean> {
  const assignments = `body = guard -> 'withheld', guard = null, file_id = null, in_flight_since = null, ${START_OVER}`;
  return change(sql, row, assignments);
}

/** The waiting posts of one conversation, or with null of all, oldest first. */
export async function waitingIds(sql: Sql, conversationId: string | null): Promise<string[]> {
  const { rows } = await sql.query<{ id: string }>(
    "select id from outbox where status = 'pending' and ($1::uuid is null or conversation_id = $1) order by id limit 200",
    [conversationId],
  );
  return rows.map(({ id }) => id);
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
