import { batchOf } from "../../infra/import/plan.ts";
import type { Sql } from "../../infra/postgres/database.ts";

// Deskhand's own export says which ticket each was merged into. That one may come later in the file.

/** Fills `merge_plan`. A number counts only if its ticket is in the file, since here it may be another's. */
export async function planMerges(sql: Sql): Promise<void> {
  await sql.query(
    `create temp table merge_plan as
     select p.line, p.id from incoming p join incoming target on target.id = p.merged_into and target.id <> p.id
     left join tickets t on t.id = p.id where t.merged_into is null and coalesce(p.status, t.status) = 'resolved'`,
  );
}

/** Call it once every ticket is written. */
export function writeMerges(sql: Sql, bounds: number[]): Promise<unknown> {
  return sql.query(
    `update tickets t set merged_into = p.merged_into from ${batchOf("merge_plan", "incoming")} where t.id = plan.id`,
    bounds,
  );
}
