import { isDeepStrictEqual } from "node:util";
import { type ChangeStep, ExpressionFailed, type Scope, type WriteStep } from "../domain/procedures.ts";
import { dataOf, type ToolFailure } from "../domain/tools.ts";
import type { ProcedureCalls } from "../tools/procedure-calls.ts";
import type { Plan } from "./progress.ts";

export interface Written {
  /** Those that succeeded. A receipt is null when the result does not fit its words. */
  made: { key: string; tool: string; receipt: string | null }[];
  /** The write that did not. None after it was sent. */
  failed: { key: string; tool: string; result: ToolFailure } | null;
  /** With the results. */
  scope: Scope;
}

/** Whether a go-ahead for one is a go-ahead for the other. */
export function isSameChange(a: Plan, b: Plan): boolean {
  // One of them has been through the checkpoint, which keeps only JSON.
  const shown = ({ question, calls }: Plan): unknown => JSON.parse(JSON.stringify({ question, calls }));
  return isDeepStrictEqual(shown(a), shown(b));
}

function receiptOf(write: WriteStep | undefined, scope: Scope): string | null {
  try {
    return write?.receipt.text(scope) ?? null;
  } catch (error) {
    if (error instanceof ExpressionFailed) return null;
    throw error;
  }
}

/** Makes a plan's calls in order, each once for `firstKey`. `step` is null if the file has changed since the plan. */
export async function makeWrites(
  plan: Plan,
  step: ChangeStep | null,
  firstKey: string,
  tools: Pick<ProcedureCalls, "write">,
): Promise<Written> {
  const scope = { ...plan.scope };
  const made: Written["made"] = [];
  for (const [index, call] of plan.calls.entries()) {
    const key = index === 0 ? firstKey : `${firstKey}:${index + 1}`;
    const { tool } = call;
    const result = await tools.write(call, key);
    if (!result.success) return { made, failed: { key, tool, result }, scope };
    const write = step?.writes[index];
    if (write?.as) scope[write.as] = dataOf(result);
    made.push({ key, tool, receipt: receiptOf(write, scope) });
  }
  return { made, failed: null, scope };
}
