import { setTimeout as sleep } from "node:timers/promises";
import {
  type CallToolResult,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type Tool,
} from "@modelcontextprotocol/client";
import { ErrorCode, type Tool as McpTool } from "@modelcontextprotocol/sdk/types.js";
import { cleanJson, errorText, truncate } from "../../domain/text.ts";
import { CALL_LIMIT_MS, type ToolArguments, type ToolResult } from "../../domain/tools.ts";
import { backoffMs } from "../../infra/time.ts";
import type { Connection } from "./connection.ts";
import { NotAdmitted, networkCode, seconds } from "./failures.ts";

const RESULT_LENGTH = 8000;
const READ_RETRIES = 2;

/** The server answered, or it certainly did nothing, or nobody can tell. */
export type Attempt = ToolResult | "not sent" | "unknown";

function toResult({ content, structuredContent, isError }: CallToolResult): ToolResult {
  const text = content.map((part) => (part.type === "text" ? part.text : `[${part.type}]`)).join("\n");
  if (isError) return { success: false, error: errorText(text || "The tool failed.") };
  const whole = structuredContent ? JSON.stringify(structuredContent) : text;
  return cleanJson(
    whole.length > RESULT_LENGTH
      ? { success: true, data: truncate(whole, RESULT_LENGTH), truncated: true }
      : { success: true, data: structuredContent ?? text },
  );
}

/** A restarted server refuses the old session before it runs anything, and a stopped one refuses the connection. */
function wasTurnedAway(error: unknown): boolean {
  if (error instanceof SdkHttpError) return [400, 404, 429].includes(error.status);
  return error instanceof NotAdmitted || networkCode(error) === "ECONNREFUSED";
}

/** A proxy, such as `mcp-remote`, reports its own time-out or lost connection with the older SDK's codes. */
function isUnanswered(error: unknown): boolean {
  if (error instanceof SdkError) return error.code === SdkErrorCode.RequestTimeout;
  return error instanceof ProtocolError && error.code === ErrorCode.RequestTimeout;
}

async function attempt(
  connection: Connection,
  tool: McpTool,
  args: ToolArguments,
  deadline: number,
): Promise<Attempt> {
  const client = await connection.client();
  if (!client) return "not sent";
  try {
    // Given the definition, the SDK repeats in headers the arguments that it asks for, and never sends a call again.
    // Given the output schema too, it would throw away the result of a write that does not fit.
    const { outputSchema: _, ...definition } = tool;
    const options = { toolDefinition: definition as Tool, timeout: Math.max(deadline - Date.now(), 1) };
    const result = await client.callTool({ name: tool.name, arguments: args }, options);
    connection.noteCall(null);
    return toResult(result);
  } catch (error) {
    if (isUnanswered(error)) {
      connection.noteCall(
        `a call of ${tool.name} timed out (the limit is ${seconds(CALL_LIMIT_MS)}). Look in that server's log`,
      );
      return "unknown";
    }
    if (error instanceof ProtocolError && error.code !== ErrorCode.ConnectionClosed)
      return { success: false, error: errorText(error) };
    connection.drop(client, error);
    if (error instanceof NotAdmitted) connection.noteCall(error.message);
    return wasTurnedAway(error) ? "not sent" : "unknown";
  }
}

/** A read is tried up to three times within the limit. A write is sent again only if it never arrived. */
export async function callPlugin(
  connection: Connection,
  tool: McpTool,
  args: ToolArguments,
  isRead: boolean,
): Promise<Attempt> {
  const deadline = Date.now() + CALL_LIMIT_MS;
  for (let retries = 0; ; retries++) {
    const outcome = await attempt(connection, tool, args, deadline);
    const mayRetry = isRead
      ? typeof outcome === "string" && retries < READ_RETRIES
      : outcome === "not sent" && retries === 0;
    const pauseMs = backoffMs(retries + 1, 100);
    if (!mayRetry || Date.now() + pauseMs >= deadline) return outcome;
    await sleep(pauseMs);
  }
}
