import { maybeOne, one, type Sql, type Transaction } from "../../infra/postgres/database.ts";
import { hasEnded, IS_FOLLOWED, ISSUE_COLUMNS, type StoredIssue, storable } from "../store.ts";
import type { Changes } from "../tracker.ts";

// What is due at each tracker. Work is taken by moving its time on, so any worker can go on from one that died.

export interface DueIssue extends StoredIssue {
  seenComments: string[];
  /** The number of this read. */
  reads: number;
  problem: string | null;
}

/** One statement, since it is asked every second. */
export function whatIsDue(
  sql: Sql,
  tracker: string,
): Promise<{ poll: boolean; filing: boolean; read: boolean } | null> {
  return maybeOne(
    sql,
    `select not exists (select from trackers where name = $1 and poll_at > now()) as poll,
            exists (select from issue_filings where status = 'waiting' and due_at <= now() and trackers[1] = $1) as filing,
            exists (select from tracker_issues where tracker = $1 and due_at <= now() and ${IS_FOLLOWED}) as read
     where not exists (select from trackers where name = $1 and paused_until > now())`,
    [tracker],
  );
}

/** Null when another worker has taken it. */
export function takePoll(
  sql: Sql,
  tracker: string,
  againAfterMs: number,
): Promise<{ cursor: string | null } | null> {
  return maybeOne(
    sql,
    `insert into trackers (name, poll_at) values ($1, now() + $2 * interval '1 ms')
     on conflict (name) do update set poll_at = excluded.poll_at where trackers.poll_at <= now() returning cursor`,
    [tracker, againAfterMs],
  );
}

export async function pollAfter(sql: Sql, tracker: string, waitMs: number): Promise<void> {
  await sql.query("update trackers set poll_at = now() + $2 * interval '1 ms' where name = $1", [
    tracker,
    waitMs,
  ]);
}

export function pollSoon(sql: Sql, tracker: string): Promise<void> {
  return pollAfter(sql, tracker, 0);
}

export async function pause(sql: Sql, tracker: string, waitMs: number): Promise<void> {
  await sql.query("update trackers set paused_until = now() + $2 * interval '1 ms' where name = $1", [
    tracker,
    waitMs,
  ]);
}

export async function followedIds(sql: Sql, tracker: string): Promise<string[]> {
  const query = `select remote_id as id from tracker_issues where tracker = $1 and ${IS_FOLLOWED} order by 1`;
  return (await sql.query<{ id: string }>(query, [tracker])).rows.map(({ id }) => id);
}

/** The cursor moves last, so that a crash in between loses no change. */
export async function saveChanges(sql: Sql, tracker: string, { changed, cursor }: Changes): Promise<void> {
  for (const { id, stamp } of changed)
    await sql.query(
      "update tracker_issues set stamp = $3, due_at = now() where tracker = $1 and remote_id = $2 and stamp is distinct from $3",
      [tracker, id, stamp],
    );
  await sql.query("update trackers set cursor = $2 where name = $1", [tracker, cursor]);
}

/** For a webhook, which says only where to look. */
export async function readSoon(sql: Sql, tracker: string, ids: string[]): Promise<void> {
  await sql.query("update tracker_issues set due_at = now() where tracker = $1 and remote_id = any($2)", [
    tracker,
    ids,
  ]);
}

export function takeDueIssue(sql: Sql, tracker: string, againAfterMs: number): Promise<DueIssue | null> {
  return maybeOne(
    sql,
    `update tracker_issues set due_at = now() + $2 * interval '1 ms', reads = reads + 1 where id = (
       select id from tracker_issues where tracker = $1 and due_at <= now() and ${IS_FOLLOWED}
       order by due_at limit 1 for no key update skip locked)
     returning ${ISSUE_COLUMNS}, seen_comments as "seenComments", reads, problem`,
    [tracker, againAfterMs],
  );
}

/** False when a later read has begun, or a ticket has been linked since. One that has come due again stays due. */
export async function saveRead(tx: Transaction, issue: DueIssue, againAfterMs: number): Promise<boolean> {
  const { rowId, reads, key, url, title, state, stateName, seenComments } = issue;
  const { rowCount } = await tx.query(
    `update tracker_issues set key = $3, url = $4, title = $5, state = $6, state_name = $7, seen_comments = $8, problem = null, failures = 0,
       ended_at = case when not $9 then null when state = $6 then ended_at else now() end,
       due_at = case when due_at > clock_timestamp() then now() + $10 * interval '1 ms' else due_at end
     where id = $1 and reads = $2`,
    [rowId, reads, key, url, storable(title), state, stateName, seenComments, hasEnded(issue), againAfterMs],
  );
  return Boolean(rowCount);
}

/** Returns how many there have been in a row. */
export async function countReadFailure(sql: Sql, rowId: string): Promise<number> {
  const query = "update tracker_issues set failures = failures + 1 where id = $1 returning failures";
  return (await maybeOne<{ failures: number }>(sql, query, [rowId]))?.failures ?? 0;
}

/** True if it had none before. */
export async function noteIssueProblem(
  sql: Sql,
  rowId: string,
  problem: string,
  againAfterMs: number,
): Promise<boolean> {
  await sql.query("update tracker_issues set due_at = now() + $2 * interval '1 ms' where id = $1", [
    rowId,
    againAfterMs,
  ]);
  const query = "update tracker_issues set problem = $2 where id = $1 and problem is null";
  return Boolean((await sql.query(query, [rowId, problem])).rowCount);
}

/** True for the one time that staff should be told: once it has lasted `patienceMs`. */
export async function noteTrackerProblem(
  tx: Transaction,
  tracker: string,
  problem: string,
  patienceMs: number,
): Promise<boolean> {
  const { isDue } = await one<{ isDue: boolean }>(
    tx,
    `update trackers set problem = $2, failing_since = coalesce(failing_since, now()) where name = $1
     returning not is_reported and failing_since <= now() - $3 * interval '1 ms' as "isDue"`,
    [tracker, problem, patienceMs],
  );
  if (isDue) await tx.query("update trackers set is_reported = true where name = $1", [tracker]);
  return isDue;
}

/** True if staff had been told of it. */
export async function clearTrackerProblem(tx: Transaction, tracker: string): Promise<boolean> {
  const failing = await maybeOne<{ isReported: boolean }>(
    tx,
    `select is_reported as "isReported" from trackers where name = $1 and problem is not null for update`,
    [tracker],
  );
  if (!failing) return false;
  await tx.query(
    "update trackers set problem = null, failing_since = null, is_reported = false where name = $1",
    [tracker],
  );
  return failing.isReported;
}

export async function trackerProblem(sql: Sql, tracker: string): Promise<string | null> {
  const query = "select problem from trackers where name = $1";
  return (await maybeOne<{ problem: string | null }>(sql, query, [tracker]))?.problem ?? null;
}

export async function cursorOf(sql: Sql, tracker: string): Promise<string | null> {
  const query = "select cursor from trackers where name = $1";
  return (await maybeOne<{ cursor: string | null }>(sql, query, [tracker]))?.cursor ?? null;
}
