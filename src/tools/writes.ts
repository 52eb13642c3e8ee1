import { type CallContext, OUTCOME_UNKNOWN, type ToolResult, type Write } from "../domain/tools.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import { type Database, lockKey, maybeOne, type Sql, transaction } from "../infra/postgres/database.ts";
import { holdFence } from "../infra/postgres/fence.ts";

type Result = Write["result"];

async function lockFirstResult(sql: Sql, key: string): Promise<Result | null> {
  await lockKey(sql, key);
  return resultOfKey(sql, key);
}

async function record(
  sql: Sql,
  key: string,
  turn: CallContext["turn"],
  tool: string,
  result: Result,
  args: Write["args"] = null,
): Promise<void> {
  await sql.query("insert into tool_writes (key, turn_id, tool, result, args) values ($1, $2, $3, $4, $5)", [
    key,
    turn?.id,
    tool,
    result,
    args,
  ]);
}

/** In a transaction: runs `write` unless this key has a result already, and stores the result with it, if it `isKept`. */
export async function onceForKey<Stored extends Result>(
  sql: Sql,
  { key, turn, tool }: { key: string; turn: CallContext["turn"]; tool: string },
  write: () => Promise<Stored>,
  isKept: (result: Stored) => boolean = () => true,
): Promise<Stored> {
  const first = await lockFirstResult(sql, key);
  if (first) return first as Stored;
  const result = await write();
  if (isKept(result)) await record(sql, key, turn, tool, result);
  return result;
}

/** Runs a built-in write once for its key. The change, the key and the result are stored together. */
export function writeOnce(
  db: Database,
  tool: string,
  { turn, writeKey, dryRun }: CallContext,
  write: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return transaction(db, async (sql) => {
    if (dryRun) {
      await sql.query("savepoint dry_run");
      const result = await write(sql);
      await sql.query("rollback to dry_run");
      return result;
    }
    if (turn) await holdFence(sql, turn);
    if (writeKey === null) return write(sql);

    return onceForKey(sql, { key: writeKey, turn, tool }, () => write(sql));
  });
}

export async function resultOfKey(sql: Sql, key: string): Promise<Result | null> {
  return (await maybeOne<Write>(sql, "select result from tool_writes where key = $1", [key]))?.result ?? null;
}

/** Keeps a write that may have run already from running. One that has a result keeps it. */
export async function markOutcomeUnknown(sql: Sql, key: string, tool: string): Promise<void> {
  if (!(await resultOfKey(sql, key))) await record(sql, key, null, tool, OUTCOME_UNKNOWN);
}

export async function writesOfTurn(sql: Sql, turnId: string): Promise<Write[]> {
  const query = "select key, tool, args, result from tool_writes where turn_id = $1 order by created_at";
  return (await sql.query<Write>(query, [turnId])).rows;
}

/**
 * Runs a plugged-in write, which cannot share our transaction. It is recorded as unknown before it is sent, so that
 * whatever happens next, a repeat finds that record and sends nothing. `write` gives null if it certainly was not sent,
 * and the key can then be used again.
 */
export async function writeAtMostOnce(
  db: Database,
  { tool, args }: Omit<Write, "result">,
  { turn, writeKey }: CallContext,
  write: () => Promise<ToolResult | null>,
): Promise<ToolResult | null> {
  if (writeKey === null) return write();
  const first = await transaction(db, async (sql) => {
    if (turn) await holdFence(sql, turn);
    const earlier = await lockFirstResult(sql, writeKey);
    if (!earlier) await record(sql, writeKey, turn, tool, OUTCOME_UNKNOWN, args);
    return earlier as ToolResult | null;
  });
  if (first) return first;
  const result = await write();
  if (result) await db.query("update tool_writes set result = $2 where key = $1", [writeKey, result]);
  else await db.query("delete from tool_writes where key = $1", [writeKey]);
  return result;
}
