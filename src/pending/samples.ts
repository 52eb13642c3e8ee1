import type { Sql } from "../infra/postgres/database.ts";
import { moveTimes } from "../infra/postgres/move-times.ts";
import { setTimer } from "../messaging/timers.ts";
import { APPROVAL_TIMER } from "./approvals.ts";

// For the demo's day, which is played in a moment and then moved into the past.

export function moveSampleConfirmations(sql: Sql, conversationId: string, ms: number): Promise<void> {
  return moveTimes(sql, [{ table: "confirmations", where: "conversation_id = $1", key: conversationId }], ms);
}

/** One that has been decided, or has expired, stays where it is. */
export async function moveSampleApproval(sql: Sql, key: string, ms: number): Promise<void> {
  const where = "key = $1 and status = 'pending'";
  await moveTimes(sql, [{ table: "approvals", where, key }], ms);
  const { rows } = await sql.query<{ id: string; expires_at: Date }>(
    `select id, expires_at from approvals where ${where}`,
    [key],
  );
  for (const { id, expires_at } of rows)
    await setTimer(sql, { kind: APPROVAL_TIMER, subject: id }, expires_at);
}
