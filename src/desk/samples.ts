import type { Sql } from "../infra/postgres/database.ts";
import { moveTimes } from "../infra/postgres/move-times.ts";

/** For the demo's day, which is played in a moment and then moved into the past. */
export function moveSampleQuestions(sql: Sql, turnIds: string[], ms: number): Promise<void> {
  return moveTimes(sql, [{ table: "help_questions", where: "turn_id = any($1)", key: turnIds }], ms);
}
