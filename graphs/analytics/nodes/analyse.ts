import { z } from "zod";
import { chartSpec } from "../charts/spec.ts";
import { analysisPrompt } from "../prompts.ts";
import type { AnalyticsNode } from "../state.ts";

const MOST_CHARTS = 3;

const analysing = z.object({ finding: z.string(), charts: z.array(chartSpec), sources: z.array(z.string()) });

/** Says what the rows show. If the model fails here, the rows are still worth sending. */
export const analyse: AnalyticsNode = async (state, inquiry) => {
  const { planned, results } = state;
  const made = await inquiry.model.use("main", (chat, budget) =>
    chat.extract(analysisPrompt(state, inquiry), analysing, budget),
  );
  if (!made) return { analysis: null, next: "answer", decision: "the model failed" };
  const isSimpleCount = planned.kind === "count" && results.every(({ data }) => data.length <= 1);
  return {
    analysis: { ...made, charts: made.charts.slice(0, planned.kind === "why" ? MOST_CHARTS : 1) },
    problem: null,
    next: isSimpleCount ? "answer" : "review",
    decision: isSimpleCount ? "a simple count" : "a finding",
  };
};
