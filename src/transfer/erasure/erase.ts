import { isDeepStrictEqual } from "node:util";
import type { Customer } from "../../domain/records.ts";
import { type Database, one, type Sql, transaction } from "../../infra/postgres/database.ts";
import { audit } from "../../tools/audit.ts";
import type { Forgetting } from "./memory.ts";
import { Mentions } from "./mentions.ts";
import { type Removed, removeTheirs } from "./remove.ts";
import { ISSUE_START_LENGTH, ShownRecords, type TheirTicket } from "./shown-records.ts";
import { MEMORY_MAY_HOLD_THEM, type Stripped, stripFromOthers } from "./strip.ts";
import { findTheirs } from "./theirs.ts";

export interface Erasure {
  /** The names, addresses and phone numbers that were looked for in other people's words. */
  searchedFor: string[];
  removed: Removed;
  stripped: Stripped;
  /** All that held anything of them. */
  conversations: number;
  /** Other people's waiting changes whose arguments hold those words, and are left as they are. */
  kept: { approvals: string[]; confirmations: number };
}

async function column(sql: Sql, text: string): Promise<string[]> {
  return (await sql.query<{ value: string }>(text)).rows.map(({ value }) => value);
}

async function whatToForget(sql: Sql, { id }: Customer): Promise<Forgetting> {
  const mentions = new Mentions(await column(sql, "select value from their_details"));
  const { rows: tickets } = await sql.query<TheirTicket>(
    `select id::text, left(issue, ${ISSUE_START_LENGTH}) as "issueStart",
            encode(sha256(convert_to(issue, 'utf8')), 'hex') as "issueHash"
     from tickets where id in (table their_tickets)`,
  );
  return {
    people: new Set(await column(sql, "select address as value from their_people")),
    mentions,
    records: new ShownRecords(id, tickets, mentions),
  };
}

const THEIR_PLACES = `table their_conversations
  union select conversation_id from their_messages union select conversation_id from messages_about_them`;

/** A turn in hand must not commit what it has read. With the fence moved on, it starts again once this is over. */
async function stopTurns(sql: Sql, { sieve }: Mentions): Promise<void> {
  await sql.query({
    text: `update conversations set fence = fence + 1 where id::text in (
             select id::text from (${THEIR_PLACES}) places
             union select conversation_id::text from inbox where content::text ~* $1
             union select conversation_id::text from outbox where body::text ~* $1
             union select thread_id from langgraph.checkpoint_blobs where ${MEMORY_MAY_HOLD_THEM})`,
    values: [sieve],
  });
}

async function keptChanges(sql: Sql, mentions: Mentions): Promise<Erasure["kept"]> {
  async function holding(table: string): Promise<string[]> {
    const { rows } = await sql.query<{ id: string; args: object }>({
      text: `select id, args from ${table} join waiting_${table} using (id) where args::text ~* $1 order by id`,
      values: [mentions.sieve],
    });
    return rows
      .filter(({ args }) => !isDeepStrictEqual(mentions.stripEverywhere(args), args))
      .map(({ id }) => id);
  }
  return { approvals: await holding("approvals"), confirmations: (await holding("confirmations")).length };
}

async function erase(sql: Sql, customer: Customer): Promise<Erasure> {
  await findTheirs(sql, customer);
  const forgetting = await whatToForget(sql, customer);
  const { mentions } = forgetting;
  await stopTurns(sql, mentions);
  const removed = await removeTheirs(sql);
  const stripped = await stripFromOthers(sql, forgetting);
  const { conversations } = await one<{ conversations: number }>(
    sql,
    `select count(id)::int as conversations from (${THEIR_PLACES} union select conversation_id from rewritten) places`,
  );
  const kept = await keptChanges(sql, mentions);
  return { searchedFor: mentions.values, removed, stripped, conversations, kept };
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
