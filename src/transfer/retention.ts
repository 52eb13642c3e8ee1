import type { Policy } from "../desk/policy/schema.ts";
import { deleteCheckpoints } from "../infra/postgres/checkpoints.ts";
import { type Database, type Sql, transaction } from "../infra/postgres/database.ts";

const BATCH = 1000;

/** Someone is still waiting for something in the conversation with this id. */
function isOpen(id: string): string {
  return `(exists (select from inbox where conversation_id = ${id} and status = 'pending')
    or exists (select from outbox where conversation_id = ${id} and status in ('held', 'pending'))
    or exists (select from ticket_participants p join tickets t on t.id = ticket_id where p.conversation_id = ${id} and status <> 'resolved')
    or exists (select from approvals where conversation_id = ${id} and status = 'pending')
    or exists (select from confirmations where conversation_id = ${id} and status = 'pending' and expires_at > now())
    or exists (select from tickets where conversation_id = ${id} and status <> 'resolved'))`;
}

interface Rule {
  keptFor: keyof Policy["retention"];
  table: string;
  /** About the row `old`. `$1` is the cut-off. */
  where: string;
  /** In place of deleting the row. */
  set?: string;
}

const RULES: Rule[] = [
  {
    keptFor: "transcripts",
    table: "inbox",
    where: `received_at < $1 and not ${isOpen("old.conversation_id")}`,
  },
  {
    keptFor: "transcripts",
    table: "turns",
    where: "created_at < $1 and not exists (select from inbox where turn_id = old.id)",
  },
  {
    keptFor: "transcripts",
    table: "outbox",
    where: `created_at < $1 and status not in ('held', 'pending') and not ${isOpen("old.conversation_id")}
      and not exists (select from outbox where under_id = old.id and status = 'pending')
      and not exists (select from cards join tickets t on t.id = ticket_id where post_id = old.id and (status <> 'resolved' or resolved_at >= $1))
      and not exists (select from approvals where card_id = old.id and status = 'pending')
      and not exists (select from drafts where card_id = old.id and status = 'pending')`,
  },
  // The times and the rating stay, for reports.
  {
    keptFor: "transcripts",
    table: "cards",
    where: "request <> '' and exists (select from tickets where id = old.ticket_id and resolved_at < $1)",
    set: "request = '', tried = '', brief = null",
  },
  // What an asker merely wrote in the ticket's chat is a copy of the transcript.
  {
    keptFor: "transcripts",
    table: "ticket_events",
    where: "kind = 'message' and exists (select from tickets where id = old.ticket_id and resolved_at < $1)",
  },
  { keptFor: "transcripts", table: "approvals", where: "created_at < $1 and status <> 'pending'" },
  { keptFor: "transcripts", table: "drafts", where: "created_at < $1 and status <> 'pending'" },
  { keptFor: "finished", table: "inbox", where: "received_at < $1 and conversation_id is null" },
  {
    keptFor: "finished",
    table: "tool_writes",
    // A failed message can be retried, and then needs its keys.
    where:
      "created_at < $1 and not exists (select from inbox where turn_id = old.turn_id and status in ('pending', 'failed'))",
  },
  {
    keptFor: "finished",
    table: "confirmations",
    where:
      "expires_at < $1 and not exists (select from inbox where turn_id = old.decided_in and status in ('pending', 'failed'))",
  },
  { keptFor: "finished", table: "verifications", where: "expires_at < $1" },
  { keptFor: "finished", table: "remembered_queries", where: "created_at < $1" },
  { keptFor: "finished", table: "sign_ins", where: "expires_at < $1" },
  { keptFor: "finished", table: "deferred_requests", where: "created_at < $1" },
];

async function applyRule(sql: Sql, { table, where, set }: Rule, cutOff: Date): Promise<number> {
  const { rowCount } = await sql.query({
    text: `${set ? `update ${table} set ${set}` : `delete from ${table}`}
      where ctid = any(array(select ctid from ${table} old where ${where} limit ${BATCH} for update skip locked))`,
    values: [cutOff],
  });
  return rowCount ?? 0;
}

function forgetIdle(db: Database, cutOff: Date): Promise<number> {
  return transaction(db, async (sql) => {
    // The fence moves on, so that a worker whose lease has lapsed cannot commit on top of what is gone.
    const { rows } = await sql.query<{ id: string }>(
      `update conversations set checkpoint_id = null, fence = fence + 1 where id in (
         select id from conversations old
         where checkpoint_id is not null and checkpoint_at < $1 and busy_until <= now() and not ${isOpen("old.id")}
         limit ${BATCH} for no key update skip locked
       ) returning id`,
      [cutOff],
    );
    await deleteCheckpoints(
      sql,
      rows.map(({ id }) => id),
    );
    return rows.length;
  });
}

/** Removes what is past its time, in small batches. Any number of processes may run it at once. Returns the rows by table. */
export async function prune(
  db: Database,
  retention: Policy["retention"],
  now = Date.now(),
): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  async function inBatches(
    name: string,
    keptMs: number,
    batch: (cutOff: Date) => Promise<number>,
  ): Promise<void> {
    for (let more = Number.isFinite(keptMs); more; ) {
      const count = await batch(new Date(now - keptMs));
      counts[name] = (counts[name] ?? 0) + count;
      more = count === BATCH;
    }
  }
  // A checkpoint quotes the transcript, and so may not outlast it.
  await inBatches("checkpoints", Math.min(retention.checkpoints, retention.transcripts), (cutOff) =>
    forgetIdle(db, cutOff),
  );
  for (const rule of RULES)
    await inBatches(rule.table, retention[rule.keptFor], (cutOff) => applyRule(db, rule, cutOff));
  return counts;
}
