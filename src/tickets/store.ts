import { Refused } from "../domain/errors.ts";
import { INTENTS } from "../domain/intent.ts";
import type { Address } from "../domain/people.ts";
import type { Priority } from "../domain/records.ts";
import type { HandoffReason } from "../domain/turn.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import { one } from "../infra/postgres/database.ts";
import { PARTICIPANTS_OF_TICKET } from "./participants.ts";
import type { TicketState } from "./ticket.ts";
import { isResolved, titleOf } from "./ticket.ts";

// A ticket is read with a lock by whoever will change it. That is what gives two who claim at once one owner.

/** The fields that are stored as they are, with their columns. */
const PLAIN_COLUMNS = {
  customerId: "customer_id",
  topic: "topic",
  intents: "intents",
  status: "status",
  priority: "priority",
  ownership: "ownership",
  handedBackAt: "handed_back_at",
  waitingOn: "waiting_on",
  snoozedUntil: "snoozed_until",
  nudgedAt: "nudged_at",
  conversationId: "conversation_id",
  clocksStartedAt: "clocks_started_at",
  restingSince: "resting_since",
  restedMs: "rested_ms",
  resolveBy: "resolve_by",
  responseOwedSince: "response_owed_since",
  respondBy: "respond_by",
  respondedAt: "responded_at",
  firstClocksStartedAt: "first_clocks_started_at",
  firstRespondBy: "first_respond_by",
  firstRespondedAt: "first_responded_at",
  resolvedBy: "resolved_by",
  isAbandoned: "is_abandoned",
  rating: "rating",
  tags: "tags",
  mergedInto: "merged_into",
  isDismissed: "is_dismissed",
  isAroundTheClock: "is_around_the_clock",
} satisfies Partial<Record<keyof TicketState, string>>;
const PLAIN_FIELDS = Object.keys(PLAIN_COLUMNS) as (keyof typeof PLAIN_COLUMNS)[];

const SELECT = `select t.id, issue, resolved_at as "resolvedAt", is_private as "isPrivate", was_unanswered as "wasUnanswered",
    is_sample as "isSample",
    ${PLAIN_FIELDS.map((field) => `t.${PLAIN_COLUMNS[field]} as "${field}"`).join(", ")},
    case when assignee is not null then json_build_object('id', assignee, 'name', coalesce(t.assignee_name, assignee)) end as owner,
    escalation_id as "escalationId", e.reason, e.respond_by as "escalationRespondBy", ${PARTICIPANTS_OF_TICKET} as participants
  from tickets t left join escalations e on e.id = escalation_id`;

const IN_CONVERSATION = "t.id in (select ticket_id from ticket_participants where conversation_id = $1)";

interface Row extends Omit<TicketState, "escalation"> {
  escalationId: string | null;
  reason: HandoffReason;
  escalationRespondBy: Date | null;
}

async function select(sql: Sql, rest: string, values: unknown[]): Promise<TicketState[]> {
  const { rows } = await sql.query<Row>(`${SELECT} ${rest}`, values);
  return rows.map(({ escalationId: id, reason, escalationRespondBy: respondBy, ...ticket }) => ({
    ...ticket,
    escalation: id === null ? null : { id, reason, respondBy },
  }));
}

export async function readTicket(sql: Sql, id: number): Promise<TicketState | null> {
  const [ticket] = await select(sql, "where t.id = $1::bigint", [id]);
  return ticket ?? null;
}

export function readTickets(sql: Sql, ids: number[]): Promise<TicketState[]> {
  return select(sql, "where t.id = any($1) order by t.id", [ids]);
}

/** It is read in a statement of its own, since one that has waited for a lock does not see new participants. */
export async function lockTicketIfAny(tx: Transaction, id: number): Promise<TicketState | null> {
  await tx.query("select from tickets where id = $1::bigint for no key update", [id]);
  return readTicket(tx, id);
}

function requireFound(ticket: TicketState | null, id: number): TicketState {
  if (!ticket) throw new Refused(`I can't find ticket ${id}, so I've done nothing.`);
  return ticket;
}

export function refuseIfMerged(ticket: TicketState): void {
  if (ticket.mergedInto !== null)
    throw new Refused(
      `${titleOf(ticket)} was merged into #${ticket.mergedInto}, so I've done nothing. Use that one.`,
    );
}

export function requireOpen(found: TicketState | null, id: number): TicketState {
  const ticket = requireFound(found, id);
  if (!isResolved(ticket)) return ticket;
  refuseIfMerged(ticket);
  const by = ticket.resolvedBy ? ` by ${ticket.resolvedBy.name}` : "";
  throw new Refused(`${titleOf(ticket)} was already resolved${by}, so I've done nothing.`);
}

export async function lockTicket(tx: Transaction, id: number): Promise<TicketState> {
  return requireFound(await lockTicketIfAny(tx, id), id);
}

export async function lockOpenTicket(tx: Transaction, id: number): Promise<TicketState> {
  return requireOpen(await lockTicketIfAny(tx, id), id);
}

/** All that a turn may change, locked in one order, so that two turns which cross cannot wait for each other. */
export async function lockTicketsOfTurn(
  tx: Transaction,
  conversationId: string,
  otherIds: number[] = [],
): Promise<TicketState[]> {
  const { rowCount } = await tx.query(
    `select from tickets where id = any(array(
       select t.id from tickets t where ${IN_CONVERSATION} and status <> 'resolved') || $2::int[])
     order by id for no key update`,
    [conversationId, otherIds],
  );
  return rowCount ? openTicketsIn(tx, conversationId) : [];
}

/** Oldest first. */
export function openTicketsIn(sql: Sql, conversationId: string): Promise<TicketState[]> {
  return select(sql, `where ${IN_CONVERSATION} and status <> 'resolved' order by t.id`, [conversationId]);
}

/** The last ticket to be resolved in this conversation or, if it has had none, the last that this person wrote about. */
export async function lastResolvedFor(
  sql: Sql,
  conversationId: string,
  person: Address,
): Promise<TicketState | null> {
  const [ticket] = await select(
    sql,
    `where status = 'resolved' and t.id = coalesce(
       (select t.id from tickets t where ${IN_CONVERSATION} order by resolved_at desc nulls last limit 1),
       (select ticket_id from ticket_participants where person ->> 'id' = $2 order by wrote_at desc limit 1))`,
    [conversationId, person],
  );
  return ticket ?? null;
}

/** The unresolved tickets that have a card, oldest first. */
export function trackedTickets(sql: Sql): Promise<TicketState[]> {
  return select(sql, "where clocks_started_at is not null and status <> 'resolved' order by t.id", []);
}

export function escalatedTickets(sql: Sql): Promise<TicketState[]> {
  return select(sql, "where escalation_id is not null order by t.id", []);
}

export async function countUnclaimedEscalations(sql: Sql): Promise<number> {
  const query =
    "select count(*)::int from tickets where escalation_id is not null and ownership <> 'claimed'";
  return (await one<{ count: number }>(sql, query)).count;
}

export interface NewTicket {
  customerId: number | null;
  requester: Address | null;
  issue: string;
  /** Typed by staff in a chat, and so not shown to the customer. */
  isInternal: boolean;
  isPrivate: boolean;
  wasUnanswered: boolean;
  topic: string | null;
  priority: Priority;
  conversationId: string | null;
}

export async function insertTicket(tx: Transaction, ticket: NewTicket): Promise<TicketState> {
  const {
    customerId,
    requester,
    issue,
    isInternal,
    topic,
    priority,
    conversationId,
    isPrivate,
    wasUnanswered,
  } = ticket;
  const intents = INTENTS.filter((intent) => topic?.startsWith(`${intent}.`));
  const { id } = await one<{ id: number }>(
    tx,
    `insert into tickets (customer_id, requester, issue, issue_is_internal, topic, intents, priority, conversation_id,
                          is_private, was_unanswered)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) returning id`,
    [
      customerId,
      requester,
      issue,
      isInternal,
      topic,
      intents,
      priority,
      conversationId,
      isPrivate,
      wasUnanswered,
    ],
  );
  return (await readTicket(tx, id)) as TicketState;
}

export async function saveTicket(tx: Transaction, ticket: TicketState): Promise<void> {
  const { id, owner, escalation, resolvedAt } = ticket;
  const plain = PLAIN_FIELDS.map((field, index) => `${PLAIN_COLUMNS[field]} = $${index + 6}`);
  // A time that is stored already keeps its microseconds, which a Date has not.
  await tx.query(
    `update tickets set updated_at = now(), assignee = $2, assignee_name = $3, escalation_id = $4,
       resolved_at = case when $5::timestamptz is not null then coalesce(resolved_at, $5) end, ${plain.join(", ")}
     where id = $1`,
    [id, owner?.id, owner?.name, escalation?.id, resolvedAt, ...PLAIN_FIELDS.map((field) => ticket[field])],
  );
}

/** Those that this person opened, or is on, as a guest. For a channel, those that guests opened in it. */
export async function guestTicketIds(sql: Sql, guest: Address): Promise<number[]> {
  const { rows } = await sql.query<{ id: number }>(
    `select id from tickets where requester = $1 and customer_id is null and not issue_is_internal
     union select ticket_id from ticket_participants where person ->> 'id' = $1 and person ->> 'role' = 'guest'
     union select t.id from ticket_participants p join tickets t on t.id = ticket_id and requester = person ->> 'id'
       where (place ->> 'platform') || ':' || (place ->> 'channel') = $1 and place ->> 'kind' <> 'direct'
         and customer_id is null and not issue_is_internal and not is_private
     order by id`,
    [guest],
  );
  return rows.map(({ id }) => id);
}

export async function appendToIssue(tx: Transaction, id: number, words: string): Promise<void> {
  await tx.query("update tickets set issue = issue || chr(10) || $2 where id = $1", [id, words]);
}

/** By owner: how many tickets they have to act on. Those that wait on others, or are snoozed, take none of their time. */
export async function workloads(sql: Sql): Promise<Map<string, number>> {
  const { rows } = await sql.query<{ assignee: string; count: number }>(
    `select assignee, count(*)::int from tickets
     where clocks_started_at is not null and status <> 'resolved' and waiting_on = 'us' and assignee is not null group by assignee`,
    [],
  );
  return new Map(rows.map(({ assignee, count }) => [assignee, count]));
}
