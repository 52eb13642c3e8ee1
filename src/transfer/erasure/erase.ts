import { userOf } from "../../../adapters/terminal/persona.ts";
import { analyticsErasure } from "../../../mcp-servers/analytics/erasure.ts";
import { customersErasure } from "../../customers/erasure.ts";
import { answersErasure } from "../../desk/answers/data.ts";
import { deskErasure } from "../../desk/erasure.ts";
import { TERMINAL } from "../../domain/adapter.ts";
import { address } from "../../domain/people.ts";
import type { Customer } from "../../domain/records.ts";
import { incidentsErasure } from "../../incidents/data.ts";
import { Mentions } from "../../infra/erasure/mentions.ts";
import type { ErasurePart, Forgetting, Removed } from "../../infra/erasure/part.ts";
import { startRewriting } from "../../infra/erasure/rewrite.ts";
import { ShownRecords, type TheirTicket } from "../../infra/erasure/shown-records.ts";
import { type Database, type Sql, transaction } from "../../infra/postgres/database.ts";
import { countConversations, messagingErasure, stopTurns } from "../../messaging/erasure.ts";
import { type KeptChanges, keptChanges, pendingErasure } from "../../pending/erasure.ts";
import { peopleErasure } from "../../people/erasure.ts";
import { keptTickets, lockTheirTickets, ticketsErasure } from "../../tickets/erasure.ts";
import { type AuditEntry, audit } from "../../tools/audit.ts";
import { toolsErasure } from "../../tools/erasure.ts";
import { trackersErasure } from "../../trackers/data.ts";
import { findTheirs, type Subject } from "./findings.ts";
import { memoryErasure } from "./memory.ts";
import type { PersonToErase } from "./subject.ts";

export interface Erasure {
  /** The names, addresses and phone numbers that were looked for in other people's words. */
  searchedFor: string[];
  removed: Removed;
  stripped: {
    /** How many rows lost words, by table. */
    rows: Record<string, number>;
    /** Deleted, since a picture cannot be edited. */
    charts: number;
  };
  /** All that held anything of them. */
  conversations: number;
  kept: KeptChanges;
  /** One person raised them, but they are not that person's alone. */
  ticketsKept: number[];
}

/** Rows that refer to others go first. */
const PARTS: ErasurePart[] = [
  incidentsErasure,
  trackersErasure,
  deskErasure,
  answersErasure,
  pendingErasure,
  peopleErasure,
  ticketsErasure,
  customersErasure,
  messagingErasure,
  toolsErasure,
  memoryErasure,
  analyticsErasure,
];

/** The addresses that a customer has on the website and in a terminal, with no link. */
function ownAddresses(customerId: number): ErasurePart {
  const inTerminal = address(TERMINAL, userOf({ role: "customer", customerId }, ""));
  const query = `select unnest(array['web:customer-${customerId}', '${inTerminal}']) as address`;
  return { finds: { seen_addresses: query } };
}

async function column(sql: Sql, text: string): Promise<string[]> {
  return (await sql.query<{ value: string }>(text)).rows.map(({ value }) => value);
}

async function whatToForget(sql: Sql, customerId: number | null): Promise<Forgetting> {
  const { rows: issues } = await sql.query<TheirTicket>("table their_issues");
  // One person's tickets are listed with their account's, where nothing names them.
  const listed = customerId === null ? issues.map(({ id }) => id) : [];
  const mentions = new Mentions(await column(sql, "select value from their_details order by value"), listed);
  return {
    people: new Set(await column(sql, "select address as value from their_people")),
    mentions,
    records: new ShownRecords(customerId, issues, mentions),
  };
}

async function erase(sql: Sql, subject: Subject): Promise<Erasure> {
  const { customerId } = subject;
  await findTheirs(sql, customerId === null ? PARTS : [...PARTS, ownAddresses(customerId)], subject);
  const forgetting = await whatToForget(sql, customerId);
  const { mentions } = forgetting;
  await stopTurns(sql, mentions);
  await lockTheirTickets(sql);
  const ticketsKept = await keptTickets(sql);

  const removed = {} as Removed;
  for (const part of PARTS) Object.assign(removed, await part.remove?.(sql));

  await startRewriting(sql);
  const stripped: Record<string, number> = {};
  for (const part of PARTS) Object.assign(stripped, await part.strip?.(sql, forgetting));
  const { charts = 0, ...rows } = stripped;

  return {
    searchedFor: mentions.values,
    removed,
    stripped: { rows, charts },
    conversations: await countConversations(sql),
    kept: await keptChanges(sql, mentions),
    ticketsKept,
  };
}

/** A dry run does the same and takes it back, so that its counts are the real ones. */
function eraseAtOnce(
  db: Database,
  subject: Subject,
  entry: Omit<AuditEntry, "actor">,
  dryRun: boolean,
): Promise<Erasure> {
  return transaction(db, async (sql) => {
    await sql.query("savepoint erasure");
    const erasure = await erase(sql, subject);
    if (dryRun) await sql.query("rollback to erasure");
    else await audit(sql, { actor: "command line", ...entry });
    return erasure;
  });
}

/**
 * Removes a customer and all that is theirs, and strips their and their contacts' names, addresses and phone numbers
 * from what is other people's, in one transaction.
 */
export function eraseCustomer(db: Database, { id }: Customer, { dryRun = false } = {}): Promise<Erasure> {
  const subject = { customerId: id, contactId: null, addresses: [] };
  return eraseAtOnce(db, subject, { action: "erase", args: { customer_id: id } }, dryRun);
}

/** The same for one person. Their account stays, with its other people and the tickets that it can see. */
export function erasePerson(
  db: Database,
  { contact, addresses }: PersonToErase,
  { dryRun = false } = {},
): Promise<Erasure> {
  const contactId = contact?.id ?? null;
  const entry = { action: "erase_person", subject: addresses[0], args: { contact_id: contactId } };
  return eraseAtOnce(db, { customerId: null, contactId, addresses }, entry, dryRun);
}
