import type { IncomingMessage, ServerResponse } from "node:http";
import { NodeStreamableHTTPServerTransport, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Toolbox } from "../toolbox.ts";
import { serverFor } from "./server.ts";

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
    const handler = createMcpHandler(() => serverFor(toolbox), { legacy: "reject" });
    response.on("close", () => void handler.close());
    return toNodeHandler(handler)(request, response, body);
  }
  // The handler above could serve older revisions too, but only as an event stream. Their clients have always had
  // plain JSON here, and a script may read nothing else.
  const server = serverFor(toolbox);
  const transport = new NodeStreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
    enableJsonResponse: true,
  });
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, body);
}
