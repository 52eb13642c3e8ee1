import type { Address } from "../domain/people.ts";
import { maskSecrets } from "../domain/secrets.ts";
import { cleanText } from "../domain/text.ts";
import { one, type Sql, type Transaction } from "../infra/postgres/database.ts";
import type { Issue, IssueState } from "./tracker.ts";

// The issues that tickets are linked to. A ticket is locked before any of its issues.

export interface StoredIssue extends Omit<Issue, "state"> {
  /** Ours. `id` is the tracker's. */
  rowId: string;
  tracker: string;
  state: IssueState | "gone";
}

export interface LinkedIssue extends StoredIssue {
  /** The reply that waits for staff to send it. */
  draft: string | null;
}

export interface Link {
  ticketId: number;
  linkedBy: Address | null;
}

export const ISSUE_COLUMNS = `id as "rowId", tracker, remote_id as id, key, url, title, state, state_name as "stateName"`;

/** As SQL. An issue that has ended is followed for a while, in case it is reopened. */
export const IS_FOLLOWED = `(coalesce(tracker_issues.ended_at, now()) > now() - interval '30 days'
  and exists (select from ticket_issues where issue_id = tracker_issues.id))`;

export function hasEnded({ state }: Pick<StoredIssue, "state">): boolean {
  return state !== "open" && state !== "in_progress";
}

/** Engineers paste tokens too. */
export function storable(text: string): string {
  return maskSecrets(cleanText(text));
}

/**
 * Links the ticket. `commentIds` are those that the issue has now, which are never passed on. An issue that is followed
 * already stays as it was last read, so that its other tickets hear of whatever has changed since.
 */
export async function insertLink(
  tx: Transaction,
  tracker: string,
  issue: Issue,
  commentIds: string[],
  { ticketId, linkedBy }: Link,
): Promise<void> {
  const { id, key, url, title, state, stateName } = issue;
  const values = [
    tracker,
    id,
    key,
    url,
    storable(title),
    state,
    storable(stateName),
    hasEnded(issue),
    commentIds,
  ];
  await tx.query(
    `insert into tracker_issues (tracker, remote_id, key, url, title, state, state_name, ended_at, seen_comments)
     values ($1, $2, $3, $4, $5, $6, $7, case when $8 then now() end, $9)
     on conflict (tracker, remote_id) do update
       set key = $3, url = $4, title = $5, state = $6, state_name = $7, ended_at = excluded.ended_at, seen_comments = $9
       where not ${IS_FOLLOWED}`,
    values,
  );
  const { rowId } = await one<{ rowId: string }>(
    tx,
    // A read that began before this link must not be applied after it.
    `update tracker_issues set due_at = now(), reads = reads + 1 where tracker = $1 and remote_id = $2 returning id as "rowId"`,
    [tracker, id],
  );
  await tx.query(
    "insert into ticket_issues (ticket_id, issue_id, linked_by) values ($1, $2, $3) on conflict do nothing",
    [ticketId, rowId, linkedBy],
  );
}

export async function deleteLink(tx: Transaction, ticketId: number, rowId: string): Promise<void> {
  await tx.query("delete from ticket_issues where ticket_id = $1 and issue_id = $2", [ticketId, rowId]);
}

export async function issuesOfTicket(sql: Sql, ticketId: number): Promise<LinkedIssue[]> {
  const { rows } = await sql.query<LinkedIssue>(
    `select ${ISSUE_COLUMNS}, draft from ticket_issues join tracker_issues on id = issue_id where ticket_id = $1 order by issue_id`,
    [ticketId],
  );
  return rows;
}

/** By ticket. */
export async function linksTo(sql: Sql, rowId: string): Promise<Link[]> {
  const query = `select ticket_id as "ticketId", linked_by as "linkedBy" from ticket_issues where issue_id = $1 order by 1`;
  return (await sql.query<Link>(query, [rowId])).rows;
}

export async function setDraft(
  tx: Transaction,
  ticketId: number,
  rowId: string,
  draft: string | null,
): Promise<void> {
  await tx.query("update ticket_issues set draft = $3 where ticket_id = $1 and issue_id = $2", [
    ticketId,
    rowId,
    draft,
  ]);
}

export async function clearDrafts(tx: Transaction, ticketId: number): Promise<void> {
  await tx.query("update ticket_issues set draft = null where ticket_id = $1 and draft is not null", [
    ticketId,
  ]);
}

export async function moveLinks(tx: Transaction, fromTicketId: number, toTicketId: number): Promise<void> {
  await tx.query(
    `with moved as (delete from ticket_issues where ticket_id = $1 returning issue_id, linked_by)
     insert into ticket_issues (ticket_id, issue_id, linked_by) select $2, * from moved on conflict do nothing`,
    [fromTicketId, toTicketId],
  );
}

export interface AwaitedIssue extends StoredIssue {
  ticketIds: number[];
  /** Why it could not be read the last time. */
  problem: string | null;
}

/** Those that are not done or cancelled, with their tickets. One that is gone counts until its tickets are resolved. */
export async function awaitedIssues(sql: Sql): Promise<AwaitedIssue[]> {
  const { rows } = await sql.query<AwaitedIssue>(
    `select ${ISSUE_COLUMNS}, problem, array_agg(ticket_id order by ticket_id) as "ticketIds"
     from tracker_issues join ticket_issues on issue_id = id
     where ended_at is null or state = 'gone' and ticket_id not in (select id from resolved_tickets)
     group by tracker_issues.id order by tracker_issues.id`,
    [],
  );
  return rows;
}
