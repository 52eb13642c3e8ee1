import type { Rows } from "../../../src/domain/analytics.ts";
import { plural } from "../../../src/domain/text.ts";
import { type AnalyticsNode, type Inquiry, MOST_RETRIES, type Result, type State } from "../state.ts";

/** Every query's result, or the first error. */
async function execute(
  { queries }: State,
  { tools }: Inquiry,
  check_only: boolean,
): Promise<Result[] | string> {
  const results: Result[] = [];
  for (const query of queries) {
    const result = await tools.call<Rows>("execute_sql", { sql: query.sql, check_only });
    if (!result.success) return result.error;
    results.push({ ...result, ...query });
  }
  return results;
}

function repairOrGiveUp({ repairs, notes }: State, error: string): Awaited<ReturnType<AnalyticsNode>> {
  if (repairs < MOST_RETRIES)
    return { problem: error, repairs: repairs + 1, next: "write-sql", decision: "sent back for repair" };
  const note = `I couldn't write a query that works, and nothing was changed. The last error: ${error}`;
  return {
    results: [],
    analysis: null,
    problem: null,
    notes: [...notes, note],
    next: "answer",
    decision: "gave up",
  };
}

/** The guard and the database's planner judge every query before any of them runs. */
export const validate: AnalyticsNode = async (state, inquiry) => {
  const checked = await execute(state, inquiry, true);
  return typeof checked === "string" ? repairOrGiveUp(state, checked) : { next: "run", decision: "valid" };
};

export const run: AnalyticsNode = async (state, inquiry) => {
  const results = await execute(state, inquiry, false);
  if (typeof results === "string") return repairOrGiveUp(state, results);
  const last = { question: state.planned.question, sql: results.map(({ sql }) => sql) };
  return {
    results,
    last,
    analysis: null,
    problem: null,
    next: "analyse",
    decision: results.map(({ data }) => plural(data.length, "row")).join(", "),
  };
};
