import type { CallContext, Write } from "../domain/tools.ts";
import { type Database, lockKey, maybeOne, type Sql, transaction } from "../infra/postgres/database.ts";
import { holdFence } from "../infra/postgres/fence.ts";

type Result = Write["result"];

/** Runs a built-in write once for its key. The change, the key and the result are stored together. */
export function writeOnce(
  db: Database,
  tool: string,
  { turn, writeKey, rehearsal }: CallContext,
  write: (sql: Sql) => Promise<Result>,
): Promise<Result> {
  return transaction(db, async (sql) => {
    if (rehearsal) {
      await sql.query("savepoint rehearsal");
      const result = await write(sql);
      await sql.query("rollback to rehearsal");
      return result;
    }
    if (turn) await holdFence(sql, turn);
    if (writeKey === null) return write(sql);

    await lockKey(sql, writeKey);
    const first = await maybeOne<Write>(sql, "select result from tool_writes where key = $1", [writeKey]);
    if (first) return first.result;
    const result = await write(sql);
    await sql.query("insert into tool_writes (key, turn_id, tool, result) values ($1, $2, $3, $4)", [
      writeKey,
      turn?.id,
      tool,
      result,
    ]);
    return result;
  });
}

export async function writesOfTurn(sql: Sql, turnId: string): Promise<Write[]> {
  const query = "select tool, result from tool_writes where turn_id = $1 order by created_at";
  return (await sql.query<Write>(query, [turnId])).rows;
}
