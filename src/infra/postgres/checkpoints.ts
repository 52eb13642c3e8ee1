import { isDeepStrictEqual } from "node:util";
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { NO_CHECKPOINT } from "../../domain/turn.ts";
import { rewrite } from "../erasure/rewrite.ts";
import type { Database, Sql } from "./database.ts";

/** LangGraph's Postgres checkpointer, for runs that start from a committed checkpoint and save one at their end. */
export class Checkpoints extends PostgresSaver {
  constructor(db: Database) {
    super(db, undefined, { schema: "langgraph" });
  }

  override async getTuple(
    ...[config]: Parameters<PostgresSaver["getTuple"]>
  ): ReturnType<PostgresSaver["getTuple"]> {
    // LangGraph also asks for a thread's latest checkpoint, which may be a stalled worker's.
    const id = config.configurable?.checkpoint_id ?? NO_CHECKPOINT;
    return id === NO_CHECKPOINT ? undefined : super.getTuple(config);
  }

  /** Tells the run the id of what was saved, through its `onCheckpoint`. */
  override async put(
    ...[config, checkpoint, metadata, versions]: Parameters<PostgresSaver["put"]>
  ): ReturnType<PostgresSaver["put"]> {
    // Each channel named here costs a statement. An untracked one has no value to save, and reads as empty without a row.
    const withValues = Object.entries(versions).filter(
      ([channel]) => checkpoint.channel_values[channel] !== undefined,
    );
    const saved = await super.put(config, checkpoint, metadata, Object.fromEntries(withValues));
    config.configurable?.onCheckpoint?.(checkpoint.id);
    return saved;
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

/** Only a memory is sure to be text, so no other blob is decoded. */
function isMemoryWhere(condition: string): string {
  return `case when channel = 'memory' and type = 'json' then ${condition} end`;
}

const MATCHES = "convert_from(blob, 'utf8') ~* $1";

/** As SQL: the ids, as text, of the conversations whose memory matches the pattern `$1`. */
export const THREADS_THAT_MATCH = `select thread_id from langgraph.checkpoint_blobs where ${isMemoryWhere(MATCHES)}`;

export interface MemoryRewriting<Memory, Context> {
  /** The memories that match this pattern are read, and those of the conversations that `threads` selects. */
  sieve: string;
  threads: string;
  /** SQL for what else `change` needs, given the SQL for the conversation's id as text. */
  context(thread: string): string;
  change(memory: Memory, context: Context): Memory;
}

/** For an erasure. Returns how many memories came out different. */
export function rewriteMemories<Memory, Context>(
  sql: Sql,
  { sieve, threads, context, change }: MemoryRewriting<Memory, Context>,
): Promise<number> {
  return rewrite<{ blob: Buffer; context: Context }>(sql, {
    table: "langgraph.checkpoint_blobs",
    select: `blob, ${context("thread_id")} as context`,
    where: isMemoryWhere(`${MATCHES} or thread_id in (${threads})`),
    sieve,
    change(row) {
      const memory = JSON.parse(row.blob.toString());
      const left = change(memory, row.context);
      return isDeepStrictEqual(left, memory) ? {} : { blob: Buffer.from(JSON.stringify(left)) };
    },
    note: { conversation_id: "thread_id::uuid" },
  });
}
