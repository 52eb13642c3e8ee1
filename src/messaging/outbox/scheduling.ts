import type { Destination, Stream } from "../../domain/adapter.ts";
import type { ConditionalLine, Guard, Post } from "../../domain/post.ts";
import { URGENCIES } from "../../domain/post.ts";
import type { Reply } from "../../domain/reply.ts";
import { maybeOne, type Sql } from "../../infra/postgres/database.ts";
import { SECOND_MS } from "../../infra/time.ts";
import type { TraceRef } from "../../infra/tracing.ts";
import { LINE_WAIT_MS } from "./conditional-lines.ts";

// Which post goes to a channel next. A channel takes only so many posts a second, whatever their threads.

/** Posts to one destination go one at a time, so that they appear as they were chosen, unless one takes this long. */
const SLOW_ATTEMPT_MS = SECOND_MS;

const PRESSING = [URGENCIES.indexOf("escalated"), URGENCIES.indexOf("urgent")].join();

/** A post that a sender has leased. */
export interface LeasedPost {
  id: string;
  fence: number;
  marker: string;
  kind: Post["kind"];
  conversationId: string | null;
  to: Destination;
  body: Reply;
  guard: Guard | null;
  conditionalLines: ConditionalLine[];
  underPostId: string | null;
  /** The platform's id of the post that this one goes under or rewrites, once that has been sent. */
  underPlatformId: string | null;
  fileId: string | null;
  attachesLongText: boolean;
  uploadFailures: number;
  /** Why its upload was given up, if it was. */
  uploadProblem: string | null;
  deliveryRef: object | null;
  /** What its first page takes the place of. */
  stream: Stream | null;
  pagesSent: number;
  inFlightSince: Date | null;
  /** After a restore: the database that was lost may have sent any of its pages since then. */
  maybeSentSince: Date | null;
  failures: number;
  refusals: number;
  /** It is `escalated` or `urgent`. */
  isPressing: boolean;
  ageMs: number;
  trace: TraceRef | null;
}

// These are SQL about a row called `post`.

/** Platforms limit edits apart from new posts. */
const CHANNEL_IS_PAUSED = `exists (
  select from outbox limited
  where limited.channel_key = post.channel_key and limited.status = 'pending' and limited.pauses_channel
    and limited.busy_until > now() and (limited.kind = 'update') = (post.kind = 'update'))`;

const WAITS_FOR_ITS_CARD =
  "exists (select from outbox card where card.id = post.under_id and card.status = 'pending')";

/** A restored post's wait begins when it is first taken, so it must be taken once. */
const WAITS_FOR_A_LINE = `post.notices <> '[]' and (post.maybe_sent_since is null or post.resumed_at is not null)
  and greatest(post.created_at, post.resumed_at) > now() - interval '${LINE_WAIT_MS} ms'
  and exists (
    select from jsonb_array_elements(post.notices) line join outbox awaited on awaited.id = (line ->> 'postId')::bigint
    where awaited.status = 'pending' and awaited.platform = any($2))`;

const URGENCY_UNDER_IT =
  "(select max(urgency) from outbox under where under.under_id = post.id and under.status = 'pending')";

const ASKER_LAST_SERVED = `(
  select max(finished_at) from outbox served
  where served.channel_key = post.channel_key and served.fairness_key = post.fairness_key and served.status = 'sent')`;

/**
 * Only the oldest post of each ordering key can go, and it is as urgent as anything that waits behind it. Among
 * equally urgent posts, that of the asker who has waited longest since their last turn goes first.
 */
const NEXT_IN_CHANNEL = `select id from (
    select ready.id, lane, channel_key
    from (
      select min(id) as id, max(urgency) as urgency from outbox
      where status = 'pending' and channel_key = (select channel_key from outbox where id = $1) group by ordering_key
    ) oldest, lateral (
      select id, lane, channel_key, greatest(oldest.urgency, ${URGENCY_UNDER_IT}) as urgency,
        greatest(created_at, ${ASKER_LAST_SERVED}) as waiting_since
      from outbox post
      where id = oldest.id and platform = any($2) and busy_until <= now()
        and not ${CHANNEL_IS_PAUSED} and not ${WAITS_FOR_ITS_CARD} and not (${WAITS_FOR_A_LINE})
      offset 0 -- Keeps this a look-up by id. As a join, it can be planned to take quadratic time.
    ) ready
    order by ready.urgency desc, waiting_since, ready.id
    limit 1
  ) chosen
  where not exists (
    select from outbox sending
    where sending.channel_key = chosen.channel_key and sending.lane = chosen.lane and sending.status = 'pending'
      and sending.busy_until > now() and sending.taken_at > now() - interval '${SLOW_ATTEMPT_MS} ms')`;

function take(sql: Sql, id: string, leaseMs: number): Promise<LeasedPost | null> {
  return maybeOne<LeasedPost>(
    sql,
    `update outbox post set fence = fence + 1, busy_until = now() + $2 * interval '1 ms', taken_at = now(),
       pauses_channel = false, resumed_at = case when maybe_sent_since is not null then coalesce(resumed_at, now()) end
     where id = $1 and status = 'pending' and busy_until <= now()
     returning id, fence, marker, kind, conversation_id as "conversationId", destination as "to", body, notices as "conditionalLines",
       guard || jsonb_build_object('audienceKey', guard -> 'clearance') as guard, under_id as "underPostId",
       (select platform_post_id from outbox where id = post.under_id) as "underPlatformId",
       file_id as "fileId", attaches_long_text as "attachesLongText", upload_failures as "uploadFailures",
       upload_problem as "uploadProblem", delivery_ref as "deliveryRef", refusals, urgency in (${PRESSING}) as "isPressing", trace, stream, pages_sent as "pagesSent",
       in_flight_since as "inFlightSince", maybe_sent_since as "maybeSentSince", failures,
       extract(epoch from now() - greatest(created_at, resumed_at))::float * 1000 as "ageMs"`,
    [id, leaseMs],
  );
}

/** Leases the post that should go next to the channel of `postId`. Null when none can go now. */
export async function takeNextInChannel(
  sql: Sql,
  postId: string,
  platforms: string[],
  leaseMs: number,
): Promise<LeasedPost | null> {
  for (;;) {
    const next = await maybeOne<{ id: string }>(sql, NEXT_IN_CHANNEL, [postId, platforms]);
    if (!next) return null;
    // Another sender may have chosen the same post, and been quicker.
    const post = await take(sql, next.id, leaseMs);
    if (post) return post;
  }
}

/** The waiting posts of one conversation, or with null of all, oldest first. */
export async function pendingPostIds(sql: Sql, conversationId: string | null): Promise<string[]> {
  const { rows } = await sql.query<{ id: string }>(
    "select id from outbox where status = 'pending' and ($1::uuid is null or conversation_id = $1) order by id limit 200",
    [conversationId],
  );
  return rows.map(({ id }) => id);
}

/** Whether a later update of the same card waits, and will overwrite this one. */
export async function isSuperseded(sql: Sql, update: LeasedPost): Promise<boolean> {
  const query =
    "select from outbox where under_id = $1 and kind = 'update' and status = 'pending' and id > $2 limit 1";
  return (await maybeOne(sql, query, [update.underPostId, update.id])) !== null;
}
