import type { IncomingMessage, ServerResponse } from "node:http";
import { PassThrough } from "node:stream";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, type Tool as McpTool, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { ToolSource } from "./tool.ts";
import { answerCall, SERVER_INFO, type Toolbox } from "./toolbox.ts";

// The vendor's newer packages, which speak revision 2026-07-28. They are loaded only when they are needed.

function serverFor(toolbox: Toolbox, listChanged: boolean): Server {
  const server = new Server(SERVER_INFO, { capabilities: { tools: { listChanged } } });
  server.setRequestHandler("tools/list", () => ({ tools: toolbox.list() as McpTool[] }));
  server.setRequestHandler("tools/call", ({ params }) => answerCall(toolbox, params));
  return server;
}

export async function answerNewerRequest(
  toolbox: Toolbox,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  const handler = createMcpHandler(() => serverFor(toolbox, false), { legacy: "reject" });
  response.on("close", () => void handler.close());
  await toNodeHandler(handler)(request, response, body);
}

/** Serves clients of either revision. Resolves when the client has closed standard input, and has had its answers. */
export async function serveMcpOnStdio(toolbox: Toolbox, plugins: ToolSource[]): Promise<void> {
  const inFlight = new Set<Promise<unknown>>();
  const call: Toolbox["call"] = (...given) => {
    const calling = toolbox.call(...given);
    inFlight.add(calling);
    return calling.finally(() => inFlight.delete(calling));
  };
  let server: Server | undefined;
  for (const plugin of plugins)
    void plugin.starting?.()?.then(() => server?.sendToolListChanged().catch(() => {}));

  const ended = new Promise((resolve) => process.stdin.once("end", resolve));
  // The transport would drop the calls in hand at the end of its input, so it is never shown one.
  const transport = new StdioServerTransport(process.stdin.pipe(new PassThrough(), { end: false }));
  const newServer = (): Server => {
    server = serverFor({ ...toolbox, call }, plugins.length > 0);
    return server;
  };
  serveStdio(newServer, { transport });
  await ended;
  do {
    await Promise.allSettled(inFlight);
    await new Promise((resolve) => setImmediate(resolve));
  } while (inFlight.size > 0);
}
