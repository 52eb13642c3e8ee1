import { END, type LangGraphRunnableConfig, START, StateGraph } from "@langchain/langgraph";
import type { TraceStep } from "../../src/domain/turn.ts";
import { runTraced } from "../common/tracing.ts";
import { analyse } from "./nodes/analyse.ts";
import { answer } from "./nodes/answer.ts";
import { builtIn } from "./nodes/built-in.ts";
import { plan } from "./nodes/plan.ts";
import { review } from "./nodes/review.ts";
import { run, validate } from "./nodes/run.ts";
import { tables } from "./nodes/tables.ts";
import { writeSql } from "./nodes/write-sql.ts";
import {
  type AnalyticsNode,
  AnalyticsState,
  type Inquiry,
  type NodeName,
  type Report,
  type State,
} from "./state.ts";

/** Above what the limits on repairs and reviews allow. */
const STEP_LIMIT = 50;

function traced(
  node: NodeName,
  work: AnalyticsNode,
  { usesModel = false } = {},
): (state: State, config: LangGraphRunnableConfig) => Promise<Partial<State>> {
  return (state, { context }) => {
    const { inquiry } = context as { inquiry: Inquiry };
    return runTraced({ node, usesModel }, inquiry, state.trace, () => work(state, inquiry));
  };
}

const next = (state: State): NodeName => state.next;

// The state is all of one turn's, so it has no checkpoint. What a follow-up needs goes in the support graph's.
export const analyticsGraph = new StateGraph(AnalyticsState)
  .addNode("plan", traced("plan", plan, { usesModel: true }))
  .addNode("tables", traced("tables", tables))
  .addNode("write-sql", traced("write-sql", writeSql, { usesModel: true }))
  .addNode("validate", traced("validate", validate))
  .addNode("run", traced("run", run))
  .addNode("analyse", traced("analyse", analyse, { usesModel: true }))
  .addNode("review", traced("review", review, { usesModel: true }))
  .addNode("built-in", traced("built-in", builtIn))
  .addNode("answer", traced("answer", answer))
  .addEdge(START, "plan")
  .addConditionalEdges("plan", next, ["tables", "built-in", "answer"])
  .addConditionalEdges("tables", next, ["write-sql", "validate"])
  .addConditionalEdges("write-sql", next, ["validate", "built-in", "answer"])
  .addConditionalEdges("validate", next, ["run", "write-sql", "answer"])
  .addConditionalEdges("run", next, ["analyse", "write-sql", "answer"])
  .addConditionalEdges("analyse", next, ["review", "answer"])
  .addConditionalEdges("review", next, ["write-sql", "analyse", "answer"])
  .addEdge("built-in", "answer")
  .addEdge("answer", END)
  .compile({ checkpointer: false });

export async function investigate(inquiry: Inquiry): Promise<Report & { trace: TraceStep[] }> {
  const start = {
    queries: [],
    results: [],
    pages: [],
    notes: [],
    trace: [],
    problem: null,
    analysis: null,
    last: null,
    repairs: 0,
    reviews: 0,
  };
  const { findings, trace } = await analyticsGraph.invoke(start, {
    context: { inquiry },
    recursionLimit: STEP_LIMIT,
  });
  return { ...findings, trace };
}
