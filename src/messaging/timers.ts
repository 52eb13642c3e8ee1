import { maybeOne, type Sql } from "../infra/postgres/database.ts";

export type TimerKind =
  | "response_warning"
  | "response_breach"
  | "resolution_warning"
  | "resolution_breach"
  | "card_retry"
  | "approval_expiry"
  | "digest"
  | "brief";

export interface Timer {
  kind: TimerKind;
  /** The id of the escalation or approval. */
  subject: string;
}

// Timers are rows, so they outlive a restart and an emptied queue.

export async function setTimer(sql: Sql, { kind, subject }: Timer, dueAt: Date): Promise<void> {
  await sql.query(
    "insert into timers values ($1, $2, $3) on conflict (kind, subject) do update set due_at = excluded.due_at",
    [kind, subject, dueAt],
  );
}

/** Like `setTimer`, but leaves alone one that is overdue, so that it still fires. */
export async function keepTimer(sql: Sql, { kind, subject }: Timer, dueAt: Date): Promise<void> {
  await sql.query(
    `insert into timers values ($1, $2, $3)
     on conflict (kind, subject) do update set due_at = excluded.due_at where timers.due_at > now()`,
    [kind, subject, dueAt],
  );
}

/** Takes a due timer of these kinds. If the transaction fails, it is still there. */
export function takeDueTimer(sql: Sql, kinds: TimerKind[]): Promise<Timer | null> {
  return maybeOne<Timer>(
    sql,
    `delete from timers where (kind, subject) = (
       select kind, subject from timers where due_at <= now() and kind = any($1) order by due_at limit 1 for update skip locked
     ) returning kind, subject`,
    [kinds],
  );
}
