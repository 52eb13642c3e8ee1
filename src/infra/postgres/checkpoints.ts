import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import type { Database, Sql } from "./database.ts";

/** LangGraph's Postgres checkpointer, which also tells each run the id of what it saved. */
export class Checkpoints extends PostgresSaver {
  constructor(db: Database) {
    super(db, undefined, { schema: "langgraph" });
  }

  override async put(...args: Parameters<PostgresSaver["put"]>): ReturnType<PostgresSaver["put"]> {
    const saved = await super.put(...args);
    const [config, checkpoint] = args;
    config.configurable?.onCheckpoint?.(checkpoint.id);
    return saved;
  }
}

/** Drops all of a conversation's checkpoints but the committed one, including any that a crashed run left. */
export async function pruneCheckpoints(sql: Sql, conversationId: string, keptId: string): Promise<void> {
  await sql.query(
    `with old_checkpoints as (
       delete from langgraph.checkpoints where thread_id = $1 and checkpoint_id <> $2
     ), old_writes as (
       delete from langgraph.checkpoint_writes where thread_id = $1
     )
     delete from langgraph.checkpoint_blobs blob
     using langgraph.checkpoints kept
     where blob.thread_id = $1 and kept.thread_id = $1 and kept.checkpoint_id = $2
       and blob.version is distinct from kept.checkpoint -> 'channel_versions' ->> blob.channel`,
    [conversationId, keptId],
  );
}
