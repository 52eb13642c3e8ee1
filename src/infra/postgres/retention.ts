import type { Database, Sql } from "./database.ts";

export const RETENTION_BATCH = 1000;

/** How long each kind of thing is kept, in milliseconds. */
export type RetentionPeriods = Record<"transcripts" | "checkpoints" | "finished", number>;

type Period = keyof RetentionPeriods | number;

export interface RetentionRule {
  /** What its count is reported under. */
  name: string;
  /** The shortest of these applies. A number is a time in milliseconds that the policy cannot change. */
  keptFor: Period[];
  /** Removes at most a batch of what is older, and returns how many that was. */
  removeBatch(db: Database, cutOff: Date): Promise<number>;
}

/** SQL conditions under which a row outlasts its period. Each is given the SQL for an id, and `$1` is the cut-off. */
export interface Holds {
  /** Someone still waits for something in this conversation. */
  conversation(id: string): string;
  /** The post is still in use. */
  post(id: string): string;
}

/** A module's share in retention: what it needs kept, and what it removes, given what all modules need kept. */
export interface RetentionPart {
  holds?: Partial<Holds>;
  rules(holds: Holds): RetentionRule[];
}

export interface OldRows {
  keptFor: Period;
  table: string;
  /** About the row `old`. `$1` is the cut-off. */
  where: string;
  /** In place of deleting the row. */
  set?: string;
}

export function oldRows({ keptFor, table, where, set }: OldRows): RetentionRule {
  async function removeBatch(sql: Sql, cutOff: Date): Promise<number> {
    const { rowCount } = await sql.query({
      text: `${set ? `update ${table} set ${set}` : `delete from ${table}`} where ctid = any(array(
        select ctid from ${table} old where ${where} limit ${RETENTION_BATCH} for update skip locked))`,
      values: [cutOff],
    });
    return rowCount ?? 0;
  }
  return { name: table, keptFor: [keptFor], removeBatch };
}
