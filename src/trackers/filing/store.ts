import { UUID } from "../../domain/ids.ts";
import type { Address } from "../../domain/people.ts";
import { maybeOne, one, type Sql, type Transaction } from "../../infra/postgres/database.ts";

// A filing's status changes only under its ticket's lock.

export interface NewFiling {
  ticketId: number;
  /** Those that its preview offers. Once it is confirmed, the one that was chosen. */
  trackers: string[];
  title: string;
  text: string;
}

export interface Filing extends NewFiling {
  id: string;
  marker: string;
  status: "previewed" | "edited" | "discarded" | "waiting" | "filed" | "failed";
  filedBy: Address | null;
  sentAt: Date | null;
  /** How many requests to create it got no clear answer. */
  attempts: number;
  problem: string | null;
  createdAt: Date;
}

const COLUMNS = `id, marker, ticket_id as "ticketId", trackers, title, text, status, filed_by as "filedBy", sent_at as "sentAt",
  attempts, problem, created_at as "createdAt"`;

export function insertFiling(
  tx: Transaction,
  { ticketId, trackers, title, text }: NewFiling,
): Promise<Filing> {
  return one(
    tx,
    `insert into issue_filings (ticket_id, trackers, title, text) values ($1, $2, $3, $4) returning ${COLUMNS}`,
    [ticketId, trackers, title, text],
  );
}

export async function findFiling(sql: Sql, id: string): Promise<Filing | null> {
  return UUID.test(id) ? maybeOne(sql, `select ${COLUMNS} from issue_filings where id = $1`, [id]) : null;
}

export function waitingFiling(sql: Sql, ticketId: number): Promise<Filing | null> {
  return maybeOne(sql, `select ${COLUMNS} from issue_filings where ticket_id = $1 and status = 'waiting'`, [
    ticketId,
  ]);
}

/** If an earlier filing of the ticket was given up with its request in doubt, this one goes on under that marker. */
export async function markWaiting(
  tx: Transaction,
  filing: Filing,
  tracker: string,
  filedBy: Address,
): Promise<void> {
  const inDoubt = await maybeOne<Filing>(
    tx,
    `select ${COLUMNS} from issue_filings
     where ticket_id = $1 and trackers[1] = $2 and sent_at is not null and status in ('failed', 'edited', 'discarded')`,
    [filing.ticketId, tracker],
  );
  if (inDoubt) await tx.query("update issue_filings set sent_at = null where id = $1", [inDoubt.id]);
  const { marker, sentAt, createdAt } = inDoubt ?? filing;
  await tx.query(
    `update issue_filings set status = 'waiting', trackers = array[$2], filed_by = $3, due_at = now(), attempts = 0, failures = 0,
       problem = null, marker = $4, sent_at = $5, created_at = $6
     where id = $1`,
    [filing.id, tracker, filedBy, marker, sentAt, createdAt],
  );
}

export async function endFiling(
  tx: Transaction,
  id: string,
  status: "edited" | "discarded" | "filed" | "failed",
  problem: string | null = null,
): Promise<void> {
  await tx.query("update issue_filings set status = $2, problem = $3 where id = $1", [id, status, problem]);
}

export async function moveFilings(tx: Transaction, fromTicketId: number, toTicketId: number): Promise<void> {
  const query = "update issue_filings set ticket_id = $2 where ticket_id = $1 and status = 'waiting'";
  await tx.query(query, [fromTicketId, toTicketId]);
}

/** Takes one that is due, and has it come due again in case this worker dies. */
export function takeDueFiling(sql: Sql, tracker: string, againAfterMs: number): Promise<Filing | null> {
  return maybeOne(
    sql,
    `update issue_filings set due_at = now() + $2 * interval '1 ms' where id = (
       select id from issue_filings where status = 'waiting' and due_at <= now() and trackers[1] = $1
       order by due_at limit 1 for no key update skip locked)
     returning ${COLUMNS}`,
    [tracker, againAfterMs],
  );
}

/** True for the one worker that may now create it: no other has sent a request since `filing` was read. */
export async function markSent(sql: Sql, { id, sentAt, attempts }: Filing): Promise<boolean> {
  const { rowCount } = await sql.query(
    `update issue_filings set sent_at = now(), attempts = attempts + 1
     where id = $1 and status = 'waiting' and attempts = $2 and (sent_at is null) = $3`,
    [id, attempts, sentAt === null],
  );
  return Boolean(rowCount);
}

/** The tracker has said that it did not carry out the request. */
export async function markNotSent(sql: Sql, id: string): Promise<void> {
  await sql.query(
    "update issue_filings set sent_at = null, attempts = greatest(attempts - 1, 0) where id = $1",
    [id],
  );
}

/** Returns how many there have been. */
export async function countFilingFailure(sql: Sql, id: string): Promise<number> {
  const query = "update issue_filings set failures = failures + 1 where id = $1 returning failures";
  return (await maybeOne<{ failures: number }>(sql, query, [id]))?.failures ?? 0;
}

/** By the database's clock, which all workers share. Infinite when no request is in doubt. */
export async function msSinceSent(sql: Sql, id: string): Promise<number> {
  const query =
    "select extract(epoch from now() - sent_at)::float * 1000 as ms from issue_filings where id = $1";
  return (await maybeOne<{ ms: number | null }>(sql, query, [id]))?.ms ?? Infinity;
}

/** Those that wait, and those that failed for a ticket that is still open and has got no issue since. */
export async function unfinishedFilings(sql: Sql): Promise<Filing[]> {
  const { rows } = await sql.query<Filing>(
    `select ${COLUMNS} from issue_filings f
     where status = 'waiting' or status = 'failed' and ticket_id not in (select id from resolved_tickets)
       and not exists (select from ticket_issues where ticket_id = f.ticket_id)
     order by created_at`,
    [],
  );
  return rows;
}
