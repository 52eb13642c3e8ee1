import type { IncomingMessage, ServerResponse } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { ToolArguments, ToolResult } from "../domain/tools.ts";
import { PACKAGE } from "../infra/package-path.ts";
import type { Tool } from "./tool.ts";

/** In a call's `_meta`. A write that is sent again with the same key is not done again. */
const IDEMPOTENCY_KEY = "deskhand/idempotency-key";

/** The tools of one caller from outside any conversation. */
export interface Toolbox {
  list(): Tool["listing"][];
  call(name: string, args: ToolArguments, idempotencyKey?: string): Promise<ToolResult>;
}

function serverFor(toolbox: Toolbox, inFlight = new Set<Promise<unknown>>()): Server {
  const server = new Server({ name: "deskhand", version: PACKAGE.version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: toolbox.list() }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const key = params._meta?.[IDEMPOTENCY_KEY];
    const calling = toolbox.call(
      params.name,
      params.arguments ?? {},
      typeof key === "string" ? key : undefined,
    );
    inFlight.add(calling);
    const result = await calling.finally(() => inFlight.delete(calling));
    return {
      content: [{ type: "text", text: JSON.stringify(result) }],
      structuredContent: { ...result },
      isError: !result.success,
    };
  });
  return server;
}

/** Stateless, so that any web process can take any request. */
export async function answerMcpRequest(
  toolbox: Toolbox,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  const server = serverFor(toolbox);
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
    enableJsonResponse: true,
  });
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, body);
}

/** Resolves when the client has closed standard input, and has had its answers. */
export async function serveMcpOnStdio(toolbox: Toolbox): Promise<void> {
  const inFlight = new Set<Promise<unknown>>();
  const ended = new Promise((resolve) => process.stdin.once("end", resolve));
  await serverFor(toolbox, inFlight).connect(new StdioServerTransport());
  await ended;
  do {
    await Promise.allSettled(inFlight);
    await new Promise((resolve) => setImmediate(resolve));
  } while (inFlight.size > 0);
}
