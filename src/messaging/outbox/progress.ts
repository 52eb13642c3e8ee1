import { type Reply, say } from "../../domain/reply.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import type { ClosingLine } from "./conditional-lines.ts";

// What a sender records of the post that it has leased.

interface Leased {
  id: string;
  fence: number;
}

/** A mail can hold a code, and go to an address that is on no record any more. Neither is kept once it has gone. */
const FORGET_MAIL = `body = case when kind = 'mail' then '[]' else body end, lane = case when kind = 'mail' then kind else lane end,
  destination = case when kind = 'mail' then destination || '{"user": ""}' else destination end`;

/**
 * For a post whose body is replaced. It keeps its marker, so that after a restore either form counts as the post.
 * It cannot if a page has gone under that marker, or if it asked a question, which only its own words deliver.
 */
export const START_OVER = `pages_sent = 0,
  marker = case when pages_sent > 0 or kind = 'reply' and body @? '$[*].buttons' then gen_random_uuid() else marker end`;

/** Each of these changes a row only for its current holder, and says whether it did. */
async function change(sql: Sql, post: Leased, assignments: string, values: unknown[] = []): Promise<boolean> {
  const query = `update outbox set ${assignments} where id = $1 and fence = $2 and status = 'pending'`;
  return Boolean((await sql.query(query, [post.id, post.fence, ...values])).rowCount);
}

/**
 * Called just before a send. It renews the lease, and fixes the wording, so that later attempts split it into the same
 * pages. The closing lines also join the two shorter forms that may yet be sent in the body's place.
 */
export function markInFlight(
  sql: Sql,
  post: Leased,
  closing: ClosingLine[],
  leaseMs: number,
): Promise<boolean> {
  const asJson = (lines: ClosingLine[]): string => JSON.stringify(lines.map(({ text }) => say(text)));
  const assignments = `in_flight_since = coalesce(in_flight_since, now()), busy_until = now() + $5 * interval '1 ms',
    notices = '[]', body = body || $3, if_taken_over = if_taken_over || $4,
    guard = jsonb_set(guard, '{withheld}', (guard -> 'withheld') || $3)`;
  const withoutAnswer = closing.filter(({ isAboutAnswer }) => !isAboutAnswer);
  return change(sql, post, assignments, [asJson(closing), asJson(withoutAnswer), leaseMs]);
}

export function markPageSent(
  sql: Sql,
  post: Leased,
  platformPostId: string,
  isLast: boolean,
): Promise<boolean> {
  const page =
    "pages_sent = pages_sent + 1, in_flight_since = null, stream = null, platform_post_id = coalesce(platform_post_id, $3)";
  const done = `status = 'sent', finished_at = now(), last_message_id = (select max(id) from inbox), ${FORGET_MAIL}`;
  return change(sql, post, isLast ? `${page}, ${done}` : page, [platformPostId]);
}

interface FailedAttempt {
  reason: string;
  maybePosted: boolean;
  pausesChannel: boolean;
  /** It was no rate limit. */
  isFailing: boolean;
}

export function markAttemptFailed(
  sql: Sql,
  post: Leased,
  { reason, maybePosted, pausesChannel, isFailing }: FailedAttempt,
): Promise<boolean> {
  const assignments = `failures = failures + 1, last_error = $3, in_flight_since = case when $4 then in_flight_since end,
    pauses_channel = $5, is_failing = $6, taken_at = null`;
  return change(sql, post, assignments, [reason, maybePosted, pausesChannel, isFailing]);
}

export function countUploadFailure(sql: Sql, post: Leased): Promise<boolean> {
  return change(sql, post, "upload_failures = upload_failures + 1");
}

/** The words that go in the file's place have not been tried yet, and so begin with no failures. */
export function abandonUpload(sql: Sql, post: Leased, reason: string): Promise<boolean> {
  return change(sql, post, "upload_problem = $3, failures = 0, in_flight_since = null", [reason]);
}

export function markFailed(sql: Sql, post: Leased, reason: string): Promise<boolean> {
  return change(
    sql,
    post,
    `status = 'failed', is_failing = true, refusals = refusals + 1, last_error = $3, finished_at = now(), ${FORGET_MAIL}`,
    [reason],
  );
}

export function markDropped(sql: Sql, post: Leased): Promise<boolean> {
  return change(sql, post, "status = 'dropped', finished_at = now()");
}

/** Starts the post over with what its guard says instead, and `more` after that. */
export function withhold(sql: Sql, post: Leased, more: Reply): Promise<boolean> {
  const assignments = `body = (guard -> 'withheld') || $3, guard = null, file_id = null, in_flight_since = null, ${START_OVER}`;
  return change(sql, post, assignments, [JSON.stringify(more)]);
}
