import type { ToolArguments, ToolResult } from "../domain/tools.ts";
import { PACKAGE } from "../infra/package-path.ts";
import type { Tool } from "./tool.ts";

export const SERVER_INFO = { name: "deskhand", version: PACKAGE.version };

/** In a call's `_meta`. A write that is sent again with the same key is not done again. */
const IDEMPOTENCY_KEY = "deskhand/idempotency-key";

/** The tools of one caller from outside any conversation. */
export interface Toolbox {
  list(): Tool["listing"][];
  call(name: string, args: ToolArguments, idempotencyKey?: string): Promise<ToolResult>;
}

type Answer = {
  content: { type: "text"; text: string }[];
  structuredContent: Record<string, unknown>;
  isError: boolean;
};

/** MCP's `tools/call`, which is the same in every revision. */
export async function answerCall(
  toolbox: Toolbox,
  params: { name: string; arguments?: ToolArguments; _meta?: Record<string, unknown> },
): Promise<Answer> {
  const key = params._meta?.[IDEMPOTENCY_KEY];
  const result = await toolbox.call(
    params.name,
    params.arguments ?? {},
    typeof key === "string" ? key : undefined,
  );
  return {
    content: [{ type: "text", text: JSON.stringify(result) }],
    structuredContent: { ...result },
    isError: !result.success,
  };
}
