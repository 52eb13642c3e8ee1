import { setTimeout as sleep } from "node:timers/promises";
import { StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  McpError,
} from "@modelcontextprotocol/sdk/types.js";
import { cleanJson, errorText, truncate } from "../../domain/text.ts";
import { CALL_LIMIT_MS, type ToolArguments, type ToolResult } from "../../domain/tools.ts";
import { backoffMs } from "../../infra/time.ts";
import type { Connection } from "./connection.ts";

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
  if (error instanceof StreamableHTTPError) return [400, 401, 403, 404, 429].includes(error.code ?? 0);
  return (error as { cause?: { code?: string } }).cause?.code === "ECONNREFUSED";
}

async function attempt(
  connection: Connection,
  name: string,
  args: ToolArguments,
  deadline: number,
): Promise<Attempt> {
  const client = await connection.client().catch(() => null);
  if (!client) return "not sent";
  try {
    const request = { method: "tools/call", params: { name, arguments: args } } as const;
    return toResult(
      await client.request(request, CallToolResultSchema, { timeout: Math.max(deadline - Date.now(), 1) }),
    );
  } catch (error) {
    if (error instanceof McpError && error.code === ErrorCode.RequestTimeout) return "unknown";
    if (error instanceof McpError && error.code !== ErrorCode.ConnectionClosed)
      return { success: false, error: errorText(error) };
    connection.drop(client, error);
    return wasTurnedAway(error) ? "not sent" : "unknown";
  }
}

/** A read is tried up to three times within the limit. A write is sent again only if it never arrived. */
export async function callPlugin(
  connection: Connection,
  name: string,
  args: ToolArguments,
  isRead: boolean,
): Promise<Attempt> {
  const deadline = Date.now() + CALL_LIMIT_MS;
  for (let retries = 0; ; retries++) {
    const outcome = await attempt(connection, name, args, deadline);
    const mayRetry = isRead
      ? typeof outcome === "string" && retries < READ_RETRIES
      : outcome === "not sent" && retries === 0;
    const pauseMs = backoffMs(retries + 1, 100);
    if (!mayRetry || Date.now() + pauseMs >= deadline) return outcome;
    await sleep(pauseMs);
  }
}
