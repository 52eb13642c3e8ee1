import type { IncomingMessage, ServerResponse } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { answerCall, SERVER_INFO, type Toolbox } from "./toolbox.ts";

/** From revision 2026-07-28 on there is no `initialize`, and each request names its revision. */
function namesRevision(body: unknown): boolean {
  const meta = (body as { params?: { _meta?: Record<string, unknown> } } | undefined)?.params?._meta;
  return meta?.["io.modelcontextprotocol/protocolVersion"] !== undefined;
}

/** Stateless, so that any web process can take any request. */
export async function answerMcpRequest(
  toolbox: Toolbox,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  if (namesRevision(body)) {
    const { answerNewerRequest } = await import("./mcp-2026.ts");
    return answerNewerRequest(toolbox, request, response, body);
  }
  const server = new Server(SERVER_INFO, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: toolbox.list() }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => answerCall(toolbox, params));
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
    enableJsonResponse: true,
  });
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, body);
}
