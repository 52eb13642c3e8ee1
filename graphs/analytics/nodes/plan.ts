import { z } from "zod";
import type { TableSummary } from "../../../src/domain/analytics.ts";
import { checkFigures } from "../figures.ts";
import { planPrompt } from "../prompts.ts";
import type { AnalyticsNode, Plan, Query } from "../state.ts";

const TABLES_LISTED = 100;
const MOST_STEPS = 4;

const planning = z.object({
  verdict: z.enum(["answer", "clarify", "cannot"]),
  say: z.string().nullable(),
  question: z.string(),
  kind: z.enum(["count", "question", "why"]),
  steps: z.array(z.string()),
});

/** Decides, with the cheap model, what to find out, or what to ask first. */
export const plan: AnalyticsNode = async (_state, inquiry) => {
  const { question, previous, tools, model, memory } = inquiry;
  if (!model.isAvailable) return { next: "built-in", decision: "no model" };
  const listed = await tools.call<{ data: TableSummary[] }>("list_tables", {
    query: `${previous?.question ?? ""} ${question}`.slice(0, 2000),
  });
  if (!listed.success) return { next: "built-in", notes: [listed.error], decision: "no free-form SQL" };
  const known = previous ? null : await memory.recall<{ planned: Plan; queries: Query[] }>(question);
  if (known) return { ...known, next: "tables", decision: "asked before today" };

  const prompt = planPrompt(inquiry, listed.data.slice(0, TABLES_LISTED));
  const made = await model.use("router", (chat, budget) => chat.extract(prompt, planning, budget));
  if (!made) return { next: "built-in", decision: "the model failed" };
  const { verdict, kind } = made;
  const full = made.question || question;
  // A second question back would be one too many.
  if (verdict === "answer" || (verdict === "clarify" && previous?.clarifying)) {
    const steps = made.steps.slice(0, kind === "why" ? MOST_STEPS : 1);
    return { planned: { question: full, kind, steps }, next: "tables", decision: kind };
  }
  if (verdict === "clarify" && made.say)
    return {
      notes: [made.say],
      last: { question: full, sql: [], clarifying: made.say },
      next: "answer",
      decision: "asked back",
    };
  const why = checkFigures(made.say ?? "", [], [question]).text;
  return {
    notes: [`The data can't answer that. ${why}`.trim()],
    next: "answer",
    decision: "not in the data",
  };
};
