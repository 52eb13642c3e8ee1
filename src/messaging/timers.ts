import { errorText } from "../domain/text.ts";
import type { Log } from "../infra/log.ts";
import type { Database, Transaction } from "../infra/postgres/database.ts";
import { maybeOne, type Sql, transaction } from "../infra/postgres/database.ts";
import { MINUTE_MS } from "../infra/time.ts";

const MOST_AT_ONCE = 100;

export interface Timer {
  kind: string;
  /** What it is about, in the terms of whoever set it. */
  subject: string;
}

export type TimerHandler = (tx: Transaction, timer: Timer) => Promise<void>;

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
export function takeDueTimer(sql: Sql, kinds: string[]): Promise<Timer | null> {
  return maybeOne<Timer>(
    sql,
    `delete from timers where (kind, subject) = (
       select kind, subject from timers where due_at <= now() and kind = any($1) order by due_at limit 1 for update skip locked
     ) returning kind, subject`,
    [kinds],
  );
}

/** One that is firing is skipped, since its handler may be waiting for a lock that the caller holds. */
export async function cancelTimers(sql: Sql, kinds: string[], subjects: string[]): Promise<void> {
  await sql.query(
    `delete from timers where (kind, subject) in (
       select kind, subject from timers where kind = any($1) and subject = any($2) for update skip locked)`,
    [kinds, subjects],
  );
}

/** A timer goes in the same transaction as what it does, so it fires once, whichever process takes it. */
export async function fireTimers(
  db: Database,
  handlers: Record<string, TimerHandler>,
  log: Log,
): Promise<void> {
  for (let fired = 0; fired < MOST_AT_ONCE; fired++) {
    const taken: { timer: Timer | null } = { timer: null };
    try {
      await transaction(db, async (tx) => {
        taken.timer = await takeDueTimer(tx, Object.keys(handlers));
        if (taken.timer) await handlers[taken.timer.kind]?.(tx, taken.timer);
      });
    } catch (error) {
      if (!taken.timer) throw error;
      // Put off, so that it does not hold up the timers behind it.
      log.error({ ...taken.timer, error: errorText(error) }, "A timer failed, and will be tried again");
      await setTimer(db, taken.timer, new Date(Date.now() + MINUTE_MS));
    }
    if (!taken.timer) return;
  }
}
