import type { TraceStep } from "../../src/domain/turn.ts";
import { faultPoint } from "../../src/infra/steps.ts";
import { currentTrace, inSpan } from "../../src/infra/tracing.ts";
import type { TurnModel } from "./turn-model.ts";

interface Instruments {
  tools: { takeCalls(): TraceStep["tools"] };
  model: TurnModel;
}

/** Runs a node, and adds to the trace what it decided, called and spent. */
export async function runTraced<Update extends { decision: string; trace?: TraceStep[] }>(
  { node, usesModel }: { node: string; usesModel: boolean },
  { tools, model }: Instruments,
  before: TraceStep[],
  run: () => Promise<Update>,
): Promise<Omit<Update, "decision" | "trace"> & { trace: TraceStep[] }> {
  const startedAt = performance.now();
  const { decision, trace: inner = [], ...update } = await inSpan(node, currentTrace(), run);
  faultPoint("mid-graph");
  const step = {
    node,
    decision,
    ms: Math.round(performance.now() - startedAt),
    tools: tools.takeCalls(),
    ...(usesModel && model.takeReport()),
  };
  return { ...update, trace: [...before, ...inner, step] };
}
