import type { QueryMemory } from "../../src/domain/analytics.ts";
import { cleanJson } from "../../src/domain/text.ts";
import { maybeOne, type Sql } from "../../src/infra/postgres/database.ts";

/** Longer than this would not fit the index, and is unlikely to be asked twice. */
const LONGEST_QUESTION = 500;

function keyOf(question: string): string {
  return question
    .toLowerCase()
    .replace(/[\s?.!]+$/, "")
    .replace(/\s+/g, " ");
}

export function queryMemory(sql: Sql, timeZone: string): QueryMemory {
  return {
    async recall<Plan>(question: string) {
      if (question.length > LONGEST_QUESTION) return null;
      const query =
        "select plan from remembered_queries where question = $1 and created_at >= date_trunc('day', now(), $2)";
      return (await maybeOne<{ plan: Plan }>(sql, query, [keyOf(question), timeZone]))?.plan ?? null;
    },
    async remember(question, plan) {
      if (question.length > LONGEST_QUESTION) return;
      await sql.query(
        "insert into remembered_queries values ($1, $2) on conflict (question) do update set plan = excluded.plan, created_at = now()",
        [keyOf(question), cleanJson(plan)],
      );
    },
  };
}
