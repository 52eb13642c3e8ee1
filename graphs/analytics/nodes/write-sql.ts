import { z } from "zod";
import { plural } from "../../../src/domain/text.ts";
import { sqlPrompt } from "../prompts.ts";
import type { AnalyticsNode } from "../state.ts";

const MOST_QUERIES = 4;

const written = z.object({ queries: z.array(z.object({ title: z.string(), sql: z.string() })) });

/** Writes the SQL, and writes it again after an error or a review. It comes in a field, and is never cut out of prose. */
export const writeSql: AnalyticsNode = async (state, inquiry) => {
  const made = await inquiry.model.use("main", (chat, budget) =>
    chat.extract(sqlPrompt(state, inquiry), written, budget),
  );
  const queries = made?.queries.slice(0, state.planned.kind === "why" ? MOST_QUERIES : 1) ?? [];
  if (queries.length === 0)
    return { next: state.results.length > 0 ? "answer" : "built-in", decision: "the model failed" };
  return {
    queries,
    next: "validate",
    decision: `${state.problem ? "rewrote" : "wrote"} ${plural(queries.length, "statement")}`,
  };
};
