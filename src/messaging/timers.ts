import { errorText } from "../domain/text.ts";
import type { Log } from "../infra/log.ts";
import type { Database, Transaction } from "../infra/postgres/database.ts";
import { maybeOne, type Sql, transaction } from "../infra/postgres/database.ts";

const MOST_AT_ONCE = 100;

export interface Timer {
  kind: string;
  /** What it is about, in the terms of whoever set it. */
  subject: string;
}

export type TimerHandler = (tx: Transaction, timer: Timer) => Promise<void>;

export interface TimerKind {
  /** Takes the lock under which others set or cancel this timer, so that it is always taken before the timer's own. */
  lock?(tx: Transaction, timer: Timer): Promise<unknown>;
  fire: TimerHandler;
}

const NEXT_DUE =
  "select kind, subject from timers where due_at <= now() and kind = any($1) order by due_at limit 1 for update skip locked";
const STILL_DUE = "kind = $1 and subject = $2 and due_at <= now()";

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

/** Like `setTimer`, but leaves alone one that is due sooner. */
export async function setTimerNoLater(sql: Sql, { kind, subject }: Timer, dueAt: Date): Promise<void> {
  await sql.query(
    "insert into timers values ($1, $2, $3) on conflict (kind, subject) do update set due_at = least(timers.due_at, excluded.due_at)",
    [kind, subject, dueAt],
  );
}

/** Takes a due timer of these kinds, for work that is not tried again. */
export function takeDueTimer(sql: Sql, kinds: string[]): Promise<Timer | null> {
  return maybeOne<Timer>(
    sql,
    `delete from timers where (kind, subject) = (${NEXT_DUE}) returning kind, subject`,
    [kinds],
  );
}

export async function cancelTimers(sql: Sql, kinds: string[], subjects: string[]): Promise<void> {
  await sql.query("delete from timers where kind = any($1) and subject = any($2)", [kinds, subjects]);
}

/** A timer goes in the same transaction as what it does, so it fires once, whichever process takes it. */
export async function fireTimers(db: Database, kinds: Record<string, TimerKind>, log: Log): Promise<void> {
  for (let fired = 0; fired < MOST_AT_ONCE; fired++) {
    const timer = await transaction(db, (tx) => maybeOne<Timer>(tx, NEXT_DUE, [Object.keys(kinds)]));
    const kind = timer && kinds[timer.kind];
    if (!timer || !kind) return;
    const key = [timer.kind, timer.subject];
    try {
      await transaction(db, async (tx) => {
        await kind.lock?.(tx, timer);
        const { rowCount } = await tx.query(`delete from timers where ${STILL_DUE}`, key);
        if (rowCount) await kind.fire(tx, timer);
      });
    } catch (error) {
      // Put off, so that it does not hold up the timers behind it.
      await db.query(`update timers set due_at = now() + interval '1 minute' where ${STILL_DUE}`, key);
      log.error({ ...timer, error: errorText(error) }, "A timer failed, and will be tried again");
    }
  }
}
