import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { listen, respond } from "./servers.ts";

const PROPERTIES = { ms: { type: "number" }, account: { type: "string" }, repeat: { type: "number" } };

/** An MCP server over HTTP, with sessions. Each tool waits for `ms`, and gives its `answer`, or the next of `results`, or else echoes its name and arguments. `intercept` sees each request first, and says whether it has answered it. */
export async function httpPlugin(names = ["wait"]) {
  const sessions = new Map();
  const plugin = {
    names,
    calls: [],
    results: [],
    headers: {},
    sessionsOpened: 0,
    loseNextResponse: false,
    definitions: {},
    answer: (_name, _args) => null,
    intercept: async (_request, _response, _body) => false,
  };

  async function openSession() {
    const server = new Server(
      { name: "fake", version: "1" },
      { capabilities: { tools: { listChanged: true } } },
    );
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: plugin.names.map((name) => ({
        name,
        description: "Does a thing. ".repeat(200),
        inputSchema: { type: "object", properties: PROPERTIES },
        annotations: { readOnlyHint: true },
        ...plugin.definitions[name],
      })),
    }));
    server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: args } }) => {
      if (args.ms) await sleep(args.ms);
      const answer = plugin.answer(name, args);
      if (answer) return { content: [{ type: "text", text: answer.text }], isError: answer.isError };
      const echo = `${name} ${JSON.stringify(args)}`.repeat(args.repeat ?? 1);
      return { content: [{ type: "text", text: plugin.results.shift() ?? echo }] };
    });
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      enableJsonResponse: true,
      onsessioninitialized: (id) => void sessions.set(id, { server, transport }),
    });
    await server.connect(transport);
    plugin.sessionsOpened++;
    return { transport };
  }

  const { url } = await listen(async (request, raw, response) => {
    const body = raw ? JSON.parse(raw) : undefined;
    if (await plugin.intercept(request, response, body)) return;
    const id = request.headers["mcp-session-id"];
    const session = id ? sessions.get(id) : await openSession();
    if (!session) return respond(response, 404, { error: "Session not found" });
    plugin.headers = request.headers;
    if (body?.method === "tools/call") {
      plugin.calls.push(body.params);
      if (plugin.loseNextResponse)
        return Object.assign(plugin, { loseNextResponse: false }) && response.destroy();
    }
    await session.transport.handleRequest(request, response, body);
  });
  return Object.assign(plugin, {
    url,
    restart: () => sessions.clear(),
    announceChange: () =>
      Promise.all([...sessions.values()].map(({ server }) => server.sendToolListChanged())),
  });
}
