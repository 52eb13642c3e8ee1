import { Refused } from "../domain/errors.ts";
import { RECORD_LINES } from "../domain/lines/records.ts";
import { isStaff, type Person } from "../domain/people.ts";
import type { OpenProblem } from "../domain/problems.ts";
import type { Customer, Priority, Ticket, TicketStatus, WaitingOn } from "../domain/records.ts";
import type { Page } from "../domain/tools.ts";
import { maybeOne, one, type Sql } from "../infra/postgres/database.ts";
import { Conditions, listPage, type Paging } from "../infra/postgres/listing.ts";
import { conversationNamed } from "../messaging/history.ts";
import { subjectPatterns } from "./subjects.ts";
import { requireTag } from "./tags.ts";
import type { TicketState } from "./ticket.ts";

const FROM = "tickets t left join customer_summaries c on c.id = t.customer_id";
const ASSIGNEE_NAME = "coalesce(t.assignee_name, t.assignee)";
/** A ticket with no clock, such as an imported one, has waited since it was opened. */
const WAITING_SINCE = `case when t.status <> 'resolved' and t.waiting_on = 'us'
  then coalesce(t.response_owed_since, t.responded_at, t.created_at) end`;
const IS_OVERDUE =
  "t.status <> 'resolved' and (t.respond_by < now() or t.resolve_by < now() and t.resting_since is null)";
const ORDERS = {
  newest: "t.created_at desc, t.id desc",
  oldest: "t.created_at, t.id",
  soonest_due: "least(t.respond_by, case when t.resting_since is null then t.resolve_by end), t.id",
  longest_waiting: `${WAITING_SINCE}, t.id`,
};

/** The first and the last day, in that zone. */
interface Days {
  from: string;
  to: string;
  zone: string;
}

export interface TicketFilter extends Paging {
  customer_id?: number | undefined;
  status?: TicketStatus | "unresolved" | undefined;
  priority?: Priority | undefined;
  customer_tier?: string | undefined;
  customer_status?: Customer["status"] | undefined;
  assignee?: string | undefined;
  /** Words of the issue or of the customer's name, or a ticket's number. */
  query?: string | undefined;
  /** A whole word of the assignee's name or address. */
  assignee_name?: string | undefined;
  unassigned?: boolean | undefined;
  overdue?: boolean | undefined;
  waiting_on?: WaitingOn | undefined;
  opened?: Days | undefined;
  resolved?: Days | undefined;
  about?: string | undefined;
  tag?: string | undefined;
  order?: keyof typeof ORDERS | undefined;
}

/** What staff type about a customer can hold anything, so the customer sees only that there is a ticket. */
function issueFor(person: Person): string {
  if (isStaff(person)) return "t.issue";
  const ifPrivate =
    person.privateTickets === "none" ? `when t.is_private then '${RECORD_LINES.ticket_in_private}'` : "";
  return `case when t.issue_is_internal then '${RECORD_LINES.ticket_by_staff}' ${ifPrivate} else t.issue end`;
}

function columnsFor(person: Person): string {
  return `t.id, t.customer_id, c.name as customer_name, ${issueFor(person)} as issue, t.status, t.priority, t.assignee, t.tags, t.merged_into,
    ${ASSIGNEE_NAME} as assignee_name, ${WAITING_SINCE} as waiting_since,
    t.conversation_id, t.waiting_on, t.snoozed_until, t.respond_by, t.resolve_by, t.created_at, t.updated_at, t.resolved_at`;
}

const IS_PRIVATE_TO =
  "t.requester = ? or exists (select from ticket_participants where ticket_id = t.id and person ->> 'id' = ?)";

/** A ticket belongs to its customer or, with none, to the person who asked. A private one is its participants' alone. */
function ownedBy(customerId: number | null, { id, channelCustomerId, privateTickets }: Person): Conditions {
  if (customerId !== null)
    return new Conditions()
      .add("t.customer_id = ?", customerId)
      .add(`not t.is_private or ${IS_PRIVATE_TO}`, privateTickets && id);
  const own = new Conditions().add("t.requester = ?", id);
  return channelCustomerId === undefined
    ? own.always("t.customer_id is null")
    : own.add("t.customer_id = ?", channelCustomerId);
}

function visibleTo(person: Person): Conditions {
  return isStaff(person) ? new Conditions() : ownedBy(person.customerId, person).always("not t.is_dismissed");
}

export function findTicket(sql: Sql, id: number, person: Person): Promise<Ticket | null> {
  const where = visibleTo(person).add("t.id = ?::bigint", id);
  return maybeOne<Ticket>(sql, `select ${columnsFor(person)} from ${FROM} where ${where}`, where.values);
}

/** An asker knows their request by the number that they were given, also once it has been merged into another ticket. */
export async function inItsPlace(sql: Sql, ticket: Ticket, person: Person): Promise<Ticket> {
  const kept =
    ticket.merged_into && !isStaff(person) ? await findTicket(sql, ticket.merged_into, person) : null;
  return kept ? inItsPlace(sql, kept, person) : ticket;
}

/** People go on quoting an imported ticket by its old number. Where one of ours has that number, ours is meant. */
export async function ticketNumbered(sql: Sql, number: number, person: Person): Promise<Ticket> {
  const own = await findTicket(sql, number, person);
  if (own) return inItsPlace(sql, own, person);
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

function rangeOf({ from, to, zone }: Days): string {
  return `["${from} 00:00 ${zone}","${to} 24:00 ${zone}")`;
}

export function listTickets(sql: Sql, filter: TicketFilter, person: Person): Promise<Page<Ticket>> {
  const { assignee_name: name, opened, resolved, about, order = "newest" } = filter;
  if (order !== "newest" && order !== "oldest" && !isStaff(person))
    throw new Refused("Only staff can use that order.");
  const where = visibleTo(person)
    .add("t.customer_id = ?", filter.customer_id)
    .add("t.priority = ?", filter.priority)
    .add("t.assignee = ?", filter.assignee)
    .add(
      "concat(t.assignee_name, ' ', t.assignee) ~* ?",
      name && `(?<![a-z0-9])${name.replace(/[^\p{L}\p{N}]/gu, ".")}(?![a-z0-9])`,
    )
    .add("(t.assignee is null) = ?", filter.unassigned)
    .add(`coalesce(${IS_OVERDUE}, false) = ?`, filter.overdue)
    .add("t.status <> 'resolved' and t.waiting_on = ?", filter.waiting_on)
    .add("t.created_at <@ ?::tstzrange", opened && rangeOf(opened))
    .add("t.resolved_at <@ ?::tstzrange", resolved && rangeOf(resolved))
    .add("t.issue ~* all(?)", about && subjectPatterns(about))
    .add(
      "position(lower(?) in lower(concat(t.issue, ' ', c.name))) > 0 or ltrim(?, '#') in (t.id::text, t.external_id)",
      filter.query,
    )
    .add("t.tags @> array[?::text]", filter.tag && requireTag(filter.tag))
    .add("c.tier = lower(?)", filter.customer_tier)
    .add("c.status = ?", filter.customer_status);
  if (!isStaff(person)) where.always("t.merged_into is null");
  if (person.privateTickets === "none") where.always("not t.is_private");
  if (filter.status === "unresolved") where.always("t.status <> 'resolved'");
  else where.add("t.status = ?", filter.status);
  const orderBy = ORDERS[order];
  return listPage<Ticket>(
    sql,
    { columns: columnsFor(person), from: FROM, where, orderBy, isNarrow: !isStaff(person) },
    filter,
  );
}

export async function countUnresolved(sql: Sql, customerId: number | null, person: Person): Promise<number> {
  const where = ownedBy(customerId, person).always("t.status <> 'resolved'");
  return (
    await one<{ count: number }>(sql, `select count(*)::int from tickets t where ${where}`, where.values)
  ).count;
}

/** The unresolved tickets from chat that this person's report could belong to, newest first. */
export async function openProblems(
  sql: Sql,
  customerId: number | null,
  person: Person,
  conversationId: string,
): Promise<(OpenProblem & { id: number })[]> {
  const where = ownedBy(customerId, person).always(
    "t.status <> 'resolved' and t.conversation_id is not null",
  );
  const [here, who, byStaff] = [1, 2, 3].map((offset) => `$${where.values.length + offset}`);
  const { rows } = await sql.query<OpenProblem & { id: number }>(
    `select id, issue, topic, conversation_id = ${here} and updated_at > now() - interval '1 day' as "isCurrent",
            not ${byStaff} and not issue_is_internal and requester <> ${who} and not exists (
              select from ticket_participants where ticket_id = t.id and (person ->> 'id' = ${who} or conversation_id = ${here})
            ) as "isAnothers"
     from tickets t where ${where} order by updated_at desc limit 20`,
    [...where.values, conversationId, person.id, isStaff(person)],
  );
  return rows;
}

/** For a card: the customer's latest tickets but this one. */
export async function otherTickets(
  sql: Sql,
  { id, customerId }: TicketState,
  count: number,
): Promise<Pick<Ticket, "id" | "status" | "issue">[]> {
  const { rows } = await sql.query<Pick<Ticket, "id" | "status" | "issue">>(
    `select id, status, left(issue, 200) as issue from tickets where customer_id = $1 and id <> $2
     order by created_at desc, id desc limit $3`,
    [customerId, id, count],
  );
  return rows;
}

/** `name` is anything that names a conversation, or a ticket's number. */
export async function findConversation(sql: Sql, name: string): Promise<string | null> {
  const named = await conversationNamed(sql, name);
  const number = /^#?(\d{1,10})$/.exec(name)?.[1];
  if (named || !number) return named;
  const query = "select conversation_id as id from tickets where id = $1::bigint";
  return (await maybeOne<{ id: string | null }>(sql, query, [number]))?.id ?? null;
}
