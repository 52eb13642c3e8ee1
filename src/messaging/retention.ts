import { deleteCheckpoints } from "../infra/postgres/checkpoints.ts";
import { type Database, transaction } from "../infra/postgres/database.ts";
import { type Holds, oldRows, RETENTION_BATCH, type RetentionPart } from "../infra/postgres/retention.ts";
import { DAY_MS } from "../infra/time.ts";

function forgetIdle(db: Database, cutOff: Date, holds: Holds): Promise<number> {
  return transaction(db, async (sql) => {
    // The fence moves on, so that a worker whose lease has lapsed cannot commit on top of what is gone.
    const { rows } = await sql.query<{ id: string }>(
      `update conversations set checkpoint_id = null, fence = fence + 1 where id in (
         select id from conversations old
         where checkpoint_id is not null and checkpoint_at < $1 and busy_until <= now()
           and not ${holds.conversation("old.id")}
         limit ${RETENTION_BATCH} for no key update skip locked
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

export const messagingRetention: RetentionPart = {
  holds: {
    conversation: (id) => `exists (select from inbox where conversation_id = ${id} and status = 'pending')
      or exists (select from outbox where conversation_id = ${id} and status in ('held', 'pending'))`,
    post: (id) => `exists (select from outbox where under_id = ${id} and status = 'pending')`,
  },
  rules: (holds) => [
    // A checkpoint quotes the transcript, and so may not outlast it.
    {
      name: "checkpoints",
      keptFor: ["checkpoints", "transcripts"],
      removeBatch: (db, cutOff) => forgetIdle(db, cutOff, holds),
    },
    oldRows({
      keptFor: "transcripts",
      table: "inbox",
      where: `received_at < $1 and not ${holds.conversation("old.conversation_id")}`,
    }),
    oldRows({
      keptFor: "transcripts",
      table: "turns",
      where: "created_at < $1 and not exists (select from inbox where turn_id = old.id)",
    }),
    oldRows({
      keptFor: "transcripts",
      table: "outbox",
      where: `created_at < $1 and status not in ('held', 'pending')
        and not ${holds.conversation("old.conversation_id")} and not ${holds.post("old.id")}`,
    }),
    // An upload that was never sent, or whose message or posts have gone. Other files go with their turn or their ticket.
    oldRows({
      keptFor: DAY_MS,
      table: "files",
      where: `turn_id is null and not is_note and uploaded_at < $1
        and not exists (select from inbox where key = old.message_key)
        and not exists (select from outbox where file_id = old.id)`,
    }),
    oldRows({ keptFor: "finished", table: "inbox", where: "received_at < $1 and conversation_id is null" }),
    // What an adapter knows of one post lasts as long as the post would.
    oldRows({
      keptFor: "transcripts",
      table: "adapter_state",
      where: "(value ->> 'postedAt')::timestamptz < $1",
    }),
    // Such as a rate limit's pause, whose key can name a person's chat.
    oldRows({
      keptFor: "finished",
      table: "adapter_state",
      where: "(value ->> 'expiresAt')::timestamptz < $1",
    }),
  ],
};
