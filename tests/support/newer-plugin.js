// A plug-in that speaks only revision 2026-07-28. Run as a program, it serves on standard input and output.
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

export function newerServer() {
  const server = new Server({ name: "newer", version: "1" }, { capabilities: { tools: {} } });
  const properties = { region: { type: "string", "x-mcp-header": "Region" } };
  server.setRequestHandler("tools/list", () => ({
    tools: [{ name: "look", inputSchema: { type: "object", properties } }],
  }));
  server.setRequestHandler("tools/call", ({ params }) => ({
    content: [{ type: "text", text: `in ${params.arguments.region}` }],
  }));
  return server;
}

if (process.argv[1] === import.meta.filename) serveStdio(newerServer, { legacy: "reject" });
