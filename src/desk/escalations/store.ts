import { ROW_ID } from "../../domain/ids.ts";
import type { Intent } from "../../domain/intent.ts";
import type { Place } from "../../domain/message.ts";
import { type Address, isStaff, type Person } from "../../domain/people.ts";
import type { Priority } from "../../domain/records.ts";
import type { Brief, HandoffReason } from "../../domain/turn.ts";
import { maybeOne, one, type Sql } from "../../infra/postgres/database.ts";
import type { Visit } from "../desk.ts";

export interface Escalation {
  id: string;
  status: "open" | "claimed" | "resolved" | "handed_back";
  /** Every conversation in which this was raised. Claiming it silences the bot in all of them. */
  conversationIds: string[];
  /** Where replies go. Null when it was raised by a tool, outside any conversation. */
  place: Place | null;
  asker: Person;
  ticketId: number | null;
  customerId: number | null;
  reason: HandoffReason;
  intents: Intent[];
  request: string;
  tried: string;
  priority: Priority;
  /** Null when no triage channel is set. */
  triage: Address | null;
  leads: Address[];
  cardId: string | null;
  owner: Person | null;
  brief: Brief | null;
  /** When the clocks started: at the escalation, or when it was last reopened. */
  openedAt: Date;
  respondBy: Date;
  resolveBy: Date;
  respondedAt: Date | null;
  closedAt: Date | null;
  ratingAskedAt: Date | null;
  rating: "good" | "bad" | null;
}

type Field = Exclude<keyof Escalation, "id">;

const FIELDS: Field[] = [
  "status",
  "conversationIds",
  "place",
  "asker",
  "ticketId",
  "customerId",
  "reason",
  "intents",
  "request",
  "tried",
  "priority",
  "triage",
  "leads",
  "cardId",
  "owner",
  "brief",
  "openedAt",
  "respondBy",
  "resolveBy",
  "respondedAt",
  "closedAt",
  "ratingAskedAt",
  "rating",
];

function columnOf(field: string): string {
  return field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

const COLUMNS = ["id", ...FIELDS.map((field) => `${columnOf(field)} as "${field}"`)].join(", ");
const IS_ACTIVE = "status in ('open', 'claimed')";

export function isActive({ status }: Escalation): boolean {
  return status === "open" || status === "claimed";
}

export function insertEscalation(sql: Sql, fields: Partial<Escalation>): Promise<Escalation> {
  const given = FIELDS.filter((field) => field in fields);
  return one<Escalation>(
    sql,
    `insert into escalations (${given.map(columnOf)}) values (${given.map((_, index) => `$${index + 1}`)}) returning ${COLUMNS}`,
    given.map((field) => fields[field]),
  );
}

export async function updateEscalation(
  sql: Sql,
  escalation: Escalation,
  fields: Partial<Escalation>,
): Promise<Escalation> {
  const given = FIELDS.filter((field) => field in fields);
  if (given.length === 0) return escalation;
  return one<Escalation>(
    sql,
    `update escalations set ${given.map((field, index) => `${columnOf(field)} = $${index + 2}`)} where id = $1 returning ${COLUMNS}`,
    [escalation.id, ...given.map((field) => fields[field])],
  );
}

/** Keeps the first response for reports, before the clocks start afresh. */
export async function keepFirstResponse(sql: Sql, { id }: Escalation): Promise<void> {
  await sql.query(
    `update escalations set first_opened_at = opened_at, first_respond_by = respond_by, first_responded_at = responded_at
     where id = $1 and responded_at is not null and first_responded_at is null`,
    [id],
  );
}

// Inside a transaction, each of these locks what it finds. That is what gives two who claim at once one owner.

function lockLatest(sql: Sql, condition: string, values: unknown[]): Promise<Escalation | null> {
  return maybeOne<Escalation>(
    sql,
    `select ${COLUMNS} from escalations where ${condition} order by id desc limit 1 for no key update`,
    values,
  );
}

export async function lockEscalation(sql: Sql, id: string): Promise<Escalation | null> {
  return ROW_ID.test(id) ? lockLatest(sql, "id = $1", [id]) : null;
}

export function lockActiveForTicket(sql: Sql, ticketId: number): Promise<Escalation | null> {
  return lockLatest(sql, `ticket_id = $1::bigint and ${IS_ACTIVE}`, [ticketId]);
}

/** All that a turn may change, locked in one order, so that two turns which cross cannot wait for each other. */
export async function lockForTurn(sql: Sql, conversationId: string, ticketId: number | null): Promise<void> {
  await sql.query(
    `select from escalations where (conversation_ids @> $1 or ticket_id = $2::bigint) and ${IS_ACTIVE} order by id for no key update`,
    [[conversationId], ticketId],
  );
}

export function lockByCard(sql: Sql, cardId: string): Promise<Escalation | null> {
  return lockLatest(sql, "card_id = $1", [cardId]);
}

/** The escalation whose card begins this thread. */
export function lockUnder(sql: Sql, { platform, channel, thread }: Place): Promise<Escalation | null> {
  const card =
    "select id from outbox where kind = 'card' and platform_post_id = $3 and platform = $1 and destination ->> 'channel' = $2";
  return lockLatest(sql, `card_id in (${card})`, [platform, channel, thread]);
}

/** Those that this conversation's messages go to: every claimed one, or else the latest. */
export async function lockListening(sql: Sql, conversationId: string): Promise<Escalation[]> {
  const { rows } = await sql.query<Escalation>(
    `select ${COLUMNS} from escalations where conversation_ids @> $1 and ${IS_ACTIVE} order by id for no key update`,
    [[conversationId]],
  );
  const claimed = rows.filter(({ status }) => status === "claimed");
  return claimed.length > 0 ? claimed : rows.slice(-1);
}

export async function lockCurrent(sql: Sql, conversationId: string): Promise<Escalation | null> {
  return (await lockListening(sql, conversationId)).at(-1) ?? null;
}

export async function listActive(sql: Sql): Promise<Escalation[]> {
  return (await sql.query<Escalation>(`select ${COLUMNS} from escalations where ${IS_ACTIVE} order by id`))
    .rows;
}

export async function wasAskedToRateSince(sql: Sql, person: Address, since: Date): Promise<boolean> {
  const query = "select from escalations where asker ->> 'id' = $1 and rating_asked_at > $2 limit 1";
  return (await maybeOne(sql, query, [person, since])) !== null;
}

export function subjectOf({ ticketId }: Pick<Escalation, "ticketId">): string {
  return ticketId === null ? "your request" : `ticket #${ticketId}`;
}

/** The same, for staff. */
export function titleOf({ ticketId }: Escalation): string {
  return ticketId === null ? "A request" : `Ticket #${ticketId}`;
}

/** The named ticket's, or else this conversation's, last resolved escalation. Only staff reach another person's. */
export function lockToReopen(
  sql: Sql,
  { caller: { person }, conversationId }: Visit,
  ticketId: number | null,
): Promise<Escalation | null> {
  return lockLatest(
    sql,
    `status = 'resolved' and ($1 or asker ->> 'id' = $2) and (ticket_id = $3::bigint or $3 is null and conversation_ids @> $4)`,
    [isStaff(person), person.id, ticketId, [conversationId]],
  );
}
