import { Refused } from "../domain/errors.ts";
import type { Address } from "../domain/people.ts";
import { one, type Sql, type Transaction } from "../infra/postgres/database.ts";

export interface Incident {
  id: number;
  title: string;
  openedBy: Address;
  openedAt: Date;
  resolvedAt: Date | null;
}

const COLUMNS = `id, title, opened_by as "openedBy", opened_at as "openedAt", resolved_at as "resolvedAt"`;

async function select(sql: Sql, rest: string, values: unknown[] = []): Promise<Incident[]> {
  return (await sql.query<Incident>(`select ${COLUMNS} from incidents ${rest}`, values)).rows;
}

export function insertIncident(tx: Transaction, title: string, openedBy: Address): Promise<Incident> {
  return one(tx, `insert into incidents (title, opened_by) values ($1, $2) returning ${COLUMNS}`, [
    title,
    openedBy,
  ]);
}

export async function requireIncident(sql: Sql, id: number): Promise<Incident> {
  const [incident] = await select(sql, "where id = $1::bigint", [id]);
  if (!incident) throw new Refused(`There is no incident ${id}, so I've done nothing.`);
  return incident;
}

/**
 * Null once it is resolved. Linking and sending both take this lock, so a ticket that joins during a send gets either
 * that send or its words as the latest update. It comes after any ticket's lock.
 */
export async function lockIfOpen(tx: Transaction, id: number): Promise<Incident | null> {
  const [incident] = await select(tx, "where id = $1::bigint and resolved_at is null for no key update", [
    id,
  ]);
  return incident ?? null;
}

export async function lockOpenIncident(tx: Transaction, id: number): Promise<Incident> {
  const incident = await lockIfOpen(tx, id);
  if (incident) return incident;
  await requireIncident(tx, id);
  throw new Refused(`Incident ${id} is already resolved, so I've done nothing.`);
}

/** Oldest first. */
export function openIncidents(sql: Sql): Promise<Incident[]> {
  return select(sql, "where resolved_at is null order by id");
}

export function lastResolvedIncidents(sql: Sql, count: number): Promise<Incident[]> {
  return select(sql, "where resolved_at is not null order by resolved_at desc limit $1", [count]);
}

export async function setTitle(tx: Transaction, id: number, title: string): Promise<void> {
  await tx.query("update incidents set title = $2 where id = $1", [id, title]);
}

export function markResolved(tx: Transaction, id: number): Promise<Incident> {
  return one(tx, `update incidents set resolved_at = now() where id = $1 returning ${COLUMNS}`, [id]);
}

/** Its open incident, or else the last that it was in. */
export async function incidentOfTicket(sql: Sql, ticketId: number): Promise<Incident | null> {
  const [incident] = await select(
    sql,
    `where id in (select incident_id from incident_tickets where ticket_id = $1)
     order by resolved_at desc nulls first limit 1`,
    [ticketId],
  );
  return incident ?? null;
}

export async function openIncidentOfTicket(sql: Sql, ticketId: number): Promise<Incident | null> {
  const incident = await incidentOfTicket(sql, ticketId);
  return incident?.resolvedAt ? null : incident;
}

export async function ticketIdsOf(sql: Sql, incidentId: number): Promise<number[]> {
  const query = "select ticket_id as id from incident_tickets where incident_id = $1 order by 1";
  return (await sql.query<{ id: number }>(query, [incidentId])).rows.map(({ id }) => id);
}

/** The first of those that a lead has linked, or agreed to. */
export async function confirmedTicketIdsOf(sql: Sql, incidentId: number, count: number): Promise<number[]> {
  const { rows } = await sql.query<{ id: number }>(
    "select ticket_id as id from incident_tickets where incident_id = $1 and not is_automatic order by 1 limit $2",
    [incidentId, count],
  );
  return rows.map(({ id }) => id);
}

export async function insertLink(
  tx: Transaction,
  incidentId: number,
  ticketId: number,
  isAutomatic: boolean,
): Promise<void> {
  await tx.query("insert into incident_tickets values ($1, $2, $3) on conflict do nothing", [
    incidentId,
    ticketId,
    isAutomatic,
  ]);
}

export async function deleteLink(tx: Transaction, incidentId: number, ticketId: number): Promise<void> {
  await tx.query("delete from incident_tickets where incident_id = $1 and ticket_id = $2", [
    incidentId,
    ticketId,
  ]);
}
