import type { Post } from "../../domain/post.ts";
import type { Reply } from "../../domain/reply.ts";
import { cleanJson } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { START_OVER } from "./progress.ts";
import { currentTraceId, destinationKey, storedGuard, storedUrgency } from "./store.ts";

// Changes that the desk makes to posts which are already in the outbox.

const AFRESH = "status = 'pending', created_at = now(), finished_at = null";

/**
 * Cuts unsent answers down to what they report as done, and returns the posts that still have something to say.
 * The fence moves on, so that a sender that holds one cannot post it. One that is on its way is past recall.
 */
export async function dropAnswers(sql: Sql, conversationIds: string[]): Promise<string[]> {
  const keptLines = "jsonb_path_query_array(notices, '$[*] ? (!exists(@.isAboutAnswer))')";
  const { rows } = await sql.query<{ id: string; status: string }>(
    `update outbox
     set status = case when status = 'held' or if_taken_over = '[]' and ${keptLines} = '[]' then 'dropped' else status end,
         body = if_taken_over, notices = ${keptLines}, if_taken_over = null, guard = null,
         fence = fence + 1, busy_until = '-infinity', ${START_OVER}
     where conversation_id = any($1) and status in ('held', 'pending') and if_taken_over is not null and in_flight_since is null
     returning id, status`,
    [conversationIds],
  );
  return rows.filter(({ status }) => status === "pending").map(({ id }) => id);
}

/** With `body`, the first post says that instead. It keeps its buttons, so that what it asks can still be answered. */
export async function releaseHeld(sql: Sql, postIds: string[], body: Reply | undefined): Promise<string[]> {
  const isRewritten = "id = ($1::bigint[])[1] and $2::jsonb is not null";
  // Words that were typed after a restore cannot have been sent before it.
  const isNew = `${isRewritten} and maybe_sent_since is not null and not exists (select from restored_work where trace_id = $3)`;
  const { rows } = await sql.query<{ id: string }>(
    `update outbox set ${AFRESH}, if_taken_over = null,
       marker = case when ${isNew} then gen_random_uuid() else marker end,
       body = case when ${isRewritten} then $2 else body end,
       notices = case when ${isRewritten} then '[]' else notices end
     where id = any($1) and status = 'held' returning id`,
    [postIds, body && JSON.stringify(body), currentTraceId()],
  );
  return rows.map(({ id }) => id);
}

/** Returns what the posts would have said. */
export async function discardHeld(sql: Sql, postIds: string[]): Promise<Reply> {
  const { rows } = await sql.query<{ body: Reply }>(
    "update outbox set status = 'dropped', finished_at = now() where id = any($1) and status = 'held' returning body",
    [postIds],
  );
  return rows.flatMap(({ body }) => body);
}

/** Sends a refused post again, with its thread. If it has become more urgent, its next refusal counts as its first. */
export async function repost(sql: Sql, postId: string, post: Post): Promise<void> {
  const { to, body, guard } = cleanJson(post);
  await sql.query(
    `update outbox set ${AFRESH}, in_flight_since = null, platform = $2, lane = $3, destination = $4,
       fence = fence + 1, busy_until = '-infinity', upload_failures = 0,
       body = case when id = $1 then $5 else body end,
       refusals = case when id = $1 and $7 > urgency then 0 else refusals end,
       urgency = case when id = $1 then $7 else urgency end,
       guard = case when id = $1 then $6 else jsonb_set(guard, '{place}', $6::jsonb -> 'place') end
     where (id = $1 or under_id = $1) and status in ('failed', 'pending')
       and exists (select from outbox where id = $1 and status = 'failed')`,
    [
      postId,
      to.platform,
      destinationKey(to),
      to,
      JSON.stringify(body),
      storedGuard(guard),
      storedUrgency(post),
    ],
  );
}
