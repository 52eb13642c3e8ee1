import type { Address } from "../../domain/people.ts";
import { lockKey, maybeOne, one, type Sql, type Transaction } from "../../infra/postgres/database.ts";
import { readTickets } from "../../tickets/store.ts";
import { isResolved, type TicketState } from "../../tickets/ticket.ts";

const MOST_COMPARED = 500;

export interface Proposal {
  id: number;
  triage: Address | null;
  cardId: string | null;
  /** The lead's name. Null while it waits. */
  decidedBy: string | null;
  /** Null unless it was accepted. */
  incidentId: number | null;
  createdAt: Date;
}

export interface RecentReport {
  ticket: TicketState;
  proposal: { id: number; isDecided: boolean } | null;
}

const COLUMNS = `id, triage, card_id as "cardId", decided_by as "decidedBy", incident_id as "incidentId", created_at as "createdAt"`;

/** Reports are grouped, and proposals decided, one at a time. It comes before any ticket's lock. */
export function lockProposals(tx: Transaction): Promise<void> {
  return lockKey(tx, "incident proposals");
}

export async function noteReport(tx: Transaction, ticketId: number): Promise<void> {
  await tx.query("insert into incident_reports (ticket_id) values ($1) on conflict do nothing", [ticketId]);
}

/** Those that are unresolved, and in no incident. */
export async function recentReports(sql: Sql, withinMs: number): Promise<RecentReport[]> {
  const { rows } = await sql.query<{ id: number; proposal: RecentReport["proposal"] }>(
    `select ticket_id as id, case when p.id is not null then
              json_build_object('id', p.id, 'isDecided', decided_by is not null) end as proposal
     from incident_reports r left join incident_proposals p on p.id = proposal_id
     where reported_at > now() - $1 * interval '1 ms' and not exists (select from incident_tickets where ticket_id = r.ticket_id)
     order by reported_at desc limit ${MOST_COMPARED}`,
    [withinMs],
  );
  const proposals = new Map(rows.map(({ id, proposal }) => [id, proposal]));
  const tickets = await readTickets(sql, [...proposals.keys()]);
  return tickets
    .filter((ticket) => !isResolved(ticket))
    .map((ticket) => ({ ticket, proposal: proposals.get(ticket.id) ?? null }));
}

export function insertProposal(tx: Transaction, triage: Address | null): Promise<Proposal> {
  return one(tx, `insert into incident_proposals (triage) values ($1) returning ${COLUMNS}`, [triage]);
}

export async function saveProposal(tx: Transaction, proposal: Proposal): Promise<void> {
  const { id, cardId, decidedBy, incidentId } = proposal;
  await tx.query(
    "update incident_proposals set card_id = $2, decided_by = $3, incident_id = $4 where id = $1",
    [id, cardId, decidedBy, incidentId],
  );
}

export function findProposal(sql: Sql, id: number): Promise<Proposal | null> {
  return maybeOne(sql, `select ${COLUMNS} from incident_proposals where id = $1::bigint`, [id]);
}

export async function undecidedProposals(sql: Sql): Promise<Proposal[]> {
  const query = `select ${COLUMNS} from incident_proposals where decided_by is null order by id`;
  return (await sql.query<Proposal>(query, [])).rows;
}

export async function addToProposal(tx: Transaction, proposalId: number, ticketIds: number[]): Promise<void> {
  await tx.query("update incident_reports set proposal_id = $1 where ticket_id = any($2)", [
    proposalId,
    ticketIds,
  ]);
}

/** By number. */
export async function ticketsOfProposal(sql: Sql, proposalId: number): Promise<TicketState[]> {
  const query = "select ticket_id as id from incident_reports where proposal_id = $1";
  const { rows } = await sql.query<{ id: number }>(query, [proposalId]);
  return readTickets(
    sql,
    rows.map(({ id }) => id),
  );
}
