import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { NO_CHECKPOINT } from "../../domain/turn.ts";
import type { Database, Sql } from "./database.ts";

/** LangGraph's Postgres checkpointer with its own tables, in fewer round trips. It tells each run the id of what it saved. */
export class Checkpoints extends PostgresSaver {
  private readonly db: Database;

  constructor(db: Database) {
    super(db, undefined, { schema: "langgraph" });
    this.db = db;
  }

  override async getTuple(
    ...[config]: Parameters<PostgresSaver["getTuple"]>
  ): ReturnType<PostgresSaver["getTuple"]> {
    // LangGraph also asks for a thread's latest checkpoint, which may be a stalled worker's.
    const id = config.configurable?.checkpoint_id ?? NO_CHECKPOINT;
    return id === NO_CHECKPOINT ? undefined : super.getTuple(config);
  }

  override async put(
    ...[config, checkpoint, metadata, versions]: Parameters<PostgresSaver["put"]>
  ): ReturnType<PostgresSaver["put"]> {
    const {
      thread_id,
      checkpoint_ns = "",
      checkpoint_id: parentId,
      onCheckpoint,
    } = config.configurable ?? {};
    const dumped = await this._dumpBlobs(thread_id, checkpoint_ns, checkpoint.channel_values, versions);
    // A channel with no row reads as empty too.
    const blobs = dumped.filter(([, , , , type]) => type !== "empty");
    await this.db.query(
      `with blobs as (
         insert into langgraph.checkpoint_blobs (thread_id, checkpoint_ns, channel, version, type, blob)
         select $1, $2, * from unnest($7::text[], $8::text[], $9::text[], $10::bytea[]) on conflict do nothing
       )
       insert into langgraph.checkpoints (thread_id, checkpoint_ns, checkpoint_id, parent_checkpoint_id, checkpoint, metadata)
       values ($1, $2, $3, $4, $5, $6)`,
      [
        ...[thread_id, checkpoint_ns, checkpoint.id, parentId],
        ...[this._dumpCheckpoint(checkpoint), await this._dumpMetadata(metadata)],
        ...[2, 3, 4, 5].map((column) => blobs.map((blob) => blob[column])),
      ],
    );
    onCheckpoint?.(checkpoint.id);
    return { configurable: { thread_id, checkpoint_ns, checkpoint_id: checkpoint.id } };
  }

  /** These let a run resume part-way. Ours never does: a turn that fails runs again from its input. */
  override async putWrites(): Promise<void> {}
}

/** Drops all of a conversation's checkpoints but the committed one, including any that a crashed run left. */
export async function pruneCheckpoints(sql: Sql, conversationId: string, keptId: string): Promise<void> {
  await sql.query(
    `with old_checkpoints as (
       delete from langgraph.checkpoints where thread_id = $1 and checkpoint_id <> $2
     )
     delete from langgraph.checkpoint_blobs blob
     using langgraph.checkpoints kept
     where blob.thread_id = $1 and kept.thread_id = $1 and kept.checkpoint_ns = '' and kept.checkpoint_id = $2
       and blob.version is distinct from kept.checkpoint -> 'channel_versions' ->> blob.channel`,
    [conversationId, keptId],
  );
}

export async function deleteCheckpoints(sql: Sql, conversationIds: string[]): Promise<void> {
  for (const table of ["checkpoints", "checkpoint_blobs", "checkpoint_writes"])
    await sql.query(`delete from langgraph.${table} where thread_id = any($1)`, [conversationIds]);
}
