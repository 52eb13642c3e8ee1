import { userOf } from "../../../adapters/terminal/persona.ts";
import { analyticsErasure } from "../../../mcp-servers/analytics/erasure.ts";
import { customersErasure } from "../../customers/erasure.ts";
import { deskErasure } from "../../desk/erasure.ts";
import { TERMINAL } from "../../domain/adapter.ts";
import { address } from "../../domain/people.ts";
import type { Customer } from "../../domain/records.ts";
import { Mentions } from "../../infra/erasure/mentions.ts";
import type { ErasurePart, Forgetting, Removed } from "../../infra/erasure/part.ts";
import { startRewriting } from "../../infra/erasure/rewrite.ts";
import { ShownRecords, type TheirTicket } from "../../infra/erasure/shown-records.ts";
import { type Database, type Sql, transaction } from "../../infra/postgres/database.ts";
import { countConversations, messagingErasure, stopTurns } from "../../messaging/erasure.ts";
import { type KeptChanges, keptChanges, pendingErasure } from "../../pending/erasure.ts";
import { peopleErasure } from "../../people/erasure.ts";
import { lockTheirTickets, ticketsErasure } from "../../tickets/erasure.ts";
import { audit } from "../../tools/audit.ts";
import { toolsErasure } from "../../tools/erasure.ts";
import { findTheirs } from "./findings.ts";
import { memoryErasure } from "./memory.ts";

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
}

/** Rows that refer to others go first. */
const PARTS: ErasurePart[] = [
  deskErasure,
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

async function whatToForget(sql: Sql, customerId: number): Promise<Forgetting> {
  const mentions = new Mentions(await column(sql, "select value from their_details order by value"));
  const { rows: issues } = await sql.query<TheirTicket>("table their_issues");
  return {
    people: new Set(await column(sql, "select address as value from their_people")),
    mentions,
    records: new ShownRecords(customerId, issues, mentions),
  };
}

async function erase(sql: Sql, { id }: Customer): Promise<Erasure> {
  await findTheirs(sql, [...PARTS, ownAddresses(id)], id);
  const forgetting = await whatToForget(sql, id);
  const { mentions } = forgetting;
  await stopTurns(sql, mentions);
  await lockTheirTickets(sql);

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
  };
}

/**
 * Removes a customer and all that is theirs, and strips their name, addresses and phone numbers from what is other
 * people's, in one transaction. A dry run does the same and takes it back, so that its counts are the real ones.
 */
export function eraseCustomer(db: Database, customer: Customer, { dryRun = false } = {}): Promise<Erasure> {
  return transaction(db, async (sql) => {
    await sql.query("savepoint erasure");
    const erasure = await erase(sql, customer);
    if (dryRun) await sql.query("rollback to erasure");
    else await audit(sql, { actor: "command line", action: "erase", args: { customer_id: customer.id } });
    return erasure;
  });
}
