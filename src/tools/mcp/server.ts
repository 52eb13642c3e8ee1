import { type Tool as McpTool, Server } from "@modelcontextprotocol/server";
import { PACKAGE } from "../../infra/package-path.ts";
import type { Toolbox } from "../toolbox.ts";

/** In a call's `_meta`. A write that is sent again with the same key is not done again. */
const IDEMPOTENCY_KEY = "deskhand/idempotency-key";

/** A toolbox as an MCP server, for any transport and revision. `listChanged` promises a notice when its tools change. */
export function serverFor(toolbox: Toolbox, listChanged = false): Server {
  const capabilities = { tools: listChanged ? { listChanged } : {} };
  const server = new Server({ name: "deskhand", version: PACKAGE.version }, { capabilities });
  server.setRequestHandler("tools/list", () => ({ tools: toolbox.list() as McpTool[] }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    const key = params._meta?.[IDEMPOTENCY_KEY];
    const result = await toolbox.call(
      params.name,
      params.arguments ?? {},
      typeof key === "string" ? key : undefined,
    );
    return {
      content: [{ type: "text", text: JSON.stringify(result) }],
      structuredContent: { ...result },
      isError: !result.success,
    };
  });
  return server;
}
