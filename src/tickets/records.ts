import { CUSTOMER_COLUMNS, type CustomerFilter, customerConditions } from "../customers/store.ts";
import { Refused } from "../domain/errors.ts";
import { type Address, isStaff, type Person } from "../domain/people.ts";
import type { Customer, Priority, Ticket, TicketEvent, TicketStatus } from "../domain/records.ts";
import type { Page } from "../domain/tools.ts";
import { maybeOne, one, type Sql } from "../infra/postgres/database.ts";
import { Conditions, listPage, type Paging } from "../infra/postgres/listing.ts";
import type { OpenProblem, Problem } from "./matching.ts";

const FROM = "tickets t left join customers c on c.id = t.customer_id";
const HISTORY_LENGTH = 50;

export interface TicketFilter extends Paging {
  customer_id?: number | undefined;
  status?: TicketStatus | "unresolved" | undefined;
  priority?: Priority | undefined;
  customer_tier?: string | undefined;
  customer_status?: Customer["status"] | undefined;
  assignee?: string | undefined;
  /** Words of the issue or of the customer's name, or a ticket's number. */
  query?: string | undefined;
  order?: "newest" | "oldest" | undefined;
}

/** A ticket belongs to its customer, or with none to the person who asked. */
export interface Owner {
  customerId: number | null;
  requester: Address;
  /** Stands in for the customer of a guest's own tickets, as on `Person`. */
  channelCustomerId?: number | undefined;
}

export interface TicketChanges {
  status?: TicketStatus | undefined;
  priority?: Priority | undefined;
  assignee?: string | undefined;
  conversationId?: string | undefined;
}

/** What staff type about a customer can hold anything, so the customer sees only that there is a ticket. */
function columnsFor(person: Person): string {
  const issue = isStaff(person)
    ? "t.issue"
    : "case when t.issue_is_internal then 'Opened for you by our team' else t.issue end";
  return `t.id, t.customer_id, c.name as customer_name, ${issue} as issue, t.status, t.priority, t.assignee,
    t.conversation_id, t.created_at, t.updated_at, t.resolved_at`;
}

function ownedBy({ customerId, requester, channelCustomerId }: Owner): Conditions {
  if (customerId !== null) return new Conditions().add("t.customer_id = ?", customerId);
  const own = new Conditions().add("t.requester = ?", requester);
  return channelCustomerId === undefined
    ? own.always("t.customer_id is null")
    : own.add("t.customer_id = ?", channelCustomerId);
}

function visibleTo(person: Person): Conditions {
  return isStaff(person) ? new Conditions() : ownedBy({ ...person, requester: person.id });
}

export function findTicket(sql: Sql, id: number, person: Person): Promise<Ticket | null> {
  const where = visibleTo(person).add("t.id = ?::bigint", id);
  return maybeOne<Ticket>(sql, `select ${columnsFor(person)} from ${FROM} where ${where}`, where.values);
}

/** People go on quoting an imported ticket by its old number. Where one of ours has that number, ours is meant. */
export async function ticketNumbered(sql: Sql, number: number, person: Person): Promise<Ticket> {
  const own = await findTicket(sql, number, person);
  if (own) return own;
  const where = visibleTo(person).add(
    "t.external_id in (?, lpad(?, greatest(length(?), 8), '0'))",
    String(number),
  );
  const imported = await maybeOne<Ticket>(
    sql,
    `select ${columnsFor(person)} from ${FROM} where ${where}`,
    where.values,
  );
  return imported ?? requireTicket(sql, number, person);
}

/** Another's ticket reads exactly like one that does not exist. */
export async function requireTicket(sql: Sql, id: number, person: Person): Promise<Ticket> {
  const ticket = await findTicket(sql, id, person);
  if (!ticket) throw new Refused(`I can't find ticket ${id}.`);
  return ticket;
}

export function listTickets(sql: Sql, filter: TicketFilter, person: Person): Promise<Page<Ticket>> {
  const where = visibleTo(person)
    .add("t.customer_id = ?", filter.customer_id)
    .add("t.priority = ?", filter.priority)
    .add("t.assignee = ?", filter.assignee)
    .add(
      "position(lower(?) in lower(concat(t.issue, ' ', c.name))) > 0 or ltrim(?, '#') in (t.id::text, t.external_id)",
      filter.query,
    )
    .add("c.tier = lower(?)", filter.customer_tier)
    .add("c.status = ?", filter.customer_status);
  if (filter.status === "unresolved") where.always("t.status <> 'resolved'");
  else where.add("t.status = ?", filter.status);
  const direction = filter.order === "oldest" ? "asc" : "desc";
  const orderBy = `t.created_at ${direction}, t.id ${direction}`;
  return listPage<Ticket>(
    sql,
    { columns: columnsFor(person), from: FROM, where, orderBy, isNarrow: !isStaff(person) },
    filter,
  );
}

export function listCustomersWithOpenTickets(sql: Sql, filter: CustomerFilter): Promise<Page<Customer>> {
  const open = "from tickets where customer_id = c.id and status <> 'resolved'";
  const listing = {
    columns: `${CUSTOMER_COLUMNS}, (select count(*)::int ${open}) as open_tickets`,
    from: "customers c",
    where: customerConditions(filter).always(`exists (select ${open})`),
    orderBy: "c.id",
  };
  return listPage<Customer>(sql, listing, filter);
}

/** The latest events, oldest first. */
export async function historyOf(sql: Sql, id: number, person: Person): Promise<TicketEvent[]> {
  const { rows } = await sql.query<TicketEvent>(
    `select kind, text, author, internal, created_at as at from ticket_events
     where ticket_id = $1 and ($2 or not internal) order by id desc limit ${HISTORY_LENGTH}`,
    [id, isStaff(person)],
  );
  return rows.reverse();
}

export async function addEvent(
  sql: Sql,
  id: number,
  event: Required<Omit<TicketEvent, "at">>,
): Promise<void> {
  await sql.query(
    `with touched as (update tickets set updated_at = now() where id = $1)
     insert into ticket_events (ticket_id, kind, author, text, internal) values ($1, $2, $3, $4, $5)`,
    [id, event.kind, event.author, event.text, event.internal],
  );
}

export async function countUnresolved(sql: Sql, owner: Owner): Promise<number> {
  const where = ownedBy(owner).always("t.status <> 'resolved'");
  return (
    await one<{ count: number }>(sql, `select count(*)::int from tickets t where ${where}`, where.values)
  ).count;
}

/** The owner's unresolved tickets that came from chat, newest first. */
export async function openProblems(
  sql: Sql,
  owner: Owner,
  conversationId: string,
): Promise<(OpenProblem & Pick<Ticket, "id" | "priority">)[]> {
  const where = ownedBy(owner).always("t.status <> 'resolved' and t.conversation_id is not null");
  const { rows } = await sql.query<OpenProblem & Pick<Ticket, "id" | "priority">>(
    `select id, issue, topic, priority,
            conversation_id = $${where.values.length + 1} and updated_at > now() - interval '1 day' as "isCurrent"
     from tickets t where ${where} order by updated_at desc limit 20`,
    [...where.values, conversationId],
  );
  return rows;
}

export async function insertTicket(
  sql: Sql,
  ticket: Owner & Problem & { priority: Priority; conversationId: string | null; isInternal: boolean },
): Promise<number> {
  const { id } = await one<{ id: number }>(
    sql,
    `insert into tickets (customer_id, requester, issue, topic, priority, conversation_id, issue_is_internal)
     values ($1, $2, $3, $4, $5, $6, $7) returning id`,
    [
      ticket.customerId ?? ticket.channelCustomerId,
      ticket.requester,
      ticket.issue,
      ticket.topic,
      ticket.priority,
      ticket.conversationId,
      ticket.isInternal,
    ],
  );
  return id;
}

export async function updateTicket(sql: Sql, id: number, changes: TicketChanges): Promise<void> {
  await sql.query(
    `update tickets
     set status = coalesce($2, status), priority = coalesce($3, priority), assignee = coalesce($4, assignee),
         conversation_id = coalesce($5, conversation_id), updated_at = now(),
         resolved_at = case when coalesce($2, status) = 'resolved' then coalesce(resolved_at, now()) end
     where id = $1`,
    [id, changes.status, changes.priority, changes.assignee, changes.conversationId],
  );
}

/** What someone opened as a guest becomes their customer's when they are linked, so that it stays in their sight. */
export async function adoptGuestTickets(sql: Sql, requester: Address, customerId: number): Promise<void> {
  await sql.query(
    "update tickets set customer_id = $2 where requester = $1 and customer_id is null and not issue_is_internal",
    [requester, customerId],
  );
}
