import type { ToolArguments, ToolResult } from "../domain/tools.ts";
import type { Tool } from "./tool.ts";

/** The tools of one caller from outside any conversation. */
export interface Toolbox {
  list(): Tool["listing"][];
  call(name: string, args: ToolArguments, idempotencyKey?: string): Promise<ToolResult>;
}
