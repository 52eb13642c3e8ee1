import { maybeOne, type Sql } from "../infra/postgres/database.ts";
import { moveTimes } from "../infra/postgres/move-times.ts";
import type { Timer } from "./timers.ts";

// For the demo's day, which is played in a moment and then moved into the past.

/** Returns the ids of its turns, by which other modules find their rows. */
export async function moveSampleConversation(sql: Sql, id: string, ms: number): Promise<string[]> {
  const ofIt = { where: "conversation_id = $1", key: id };
  const chosen = [
    { table: "conversations", where: "id = $1", key: id },
    { table: "inbox", ...ofIt },
    { table: "turns", ...ofIt },
    { table: "outbox", ...ofIt },
  ];
  await moveTimes(sql, chosen, ms);
  const { rows } = await sql.query<{ id: string }>("select id from turns where conversation_id = $1", [id]);
  return rows.map((turn) => turn.id);
}

export function moveSampleTimers(sql: Sql, subjects: string[], ms: number): Promise<void> {
  return moveTimes(sql, [{ table: "timers", where: "subject = any($1)", key: subjects }], ms);
}

export function nextSampleTimer(sql: Sql, subjects: string[]): Promise<(Timer & { dueAt: Date }) | null> {
  return maybeOne(
    sql,
    `select kind, subject, due_at as "dueAt" from timers where subject = any($1) order by due_at limit 1`,
    [subjects],
  );
}

export async function hasMessagesSince(sql: Sql, id: string, since: Date): Promise<boolean> {
  const query = "select from inbox where conversation_id = $1 and received_at > $2 limit 1";
  return (await maybeOne(sql, query, [id, since])) !== null;
}

/** Ends the leases of a process that was killed while it played. */
export async function releaseSampleConversation(sql: Sql, id: string): Promise<void> {
  await sql.query("update conversations set busy_until = '-infinity' where id = $1", [id]);
  await sql.query("update outbox set busy_until = '-infinity' where conversation_id = $1", [id]);
}
