import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import type { ToolArguments } from "../../domain/tools.ts";
import type { McpServerLike } from "./in-process.ts";

export type StubAnswer = { returns: unknown } | { error: string } | { no_answer: true };

function toResult(answer: StubAnswer): CallToolResult {
  // As a proxy reports a time-out, so nobody has to wait for a real one.
  if ("no_answer" in answer) throw new McpError(ErrorCode.RequestTimeout, "No answer came.");
  if ("error" in answer) return { content: [{ type: "text", text: answer.error }], isError: true };
  const { returns } = answer;
  const text = typeof returns === "string" ? returns : JSON.stringify(returns);
  const isObject = typeof returns === "object" && returns !== null && !Array.isArray(returns);
  return { content: [{ type: "text", text }], ...(isObject && { structuredContent: { ...returns } }) };
}

/** An MCP server that lists these tools, and leaves each call to `answer`. */
export function stubServer(
  tools: Tool[],
  answer: (tool: string, args: ToolArguments) => StubAnswer,
): McpServerLike {
  const server = new Server({ name: "stubs", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) =>
    toResult(answer(params.name, params.arguments ?? {})),
  );
  return server;
}
