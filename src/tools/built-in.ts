import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { CallToolResultSchema, ListToolsResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { CALL_CONTEXT_KEY, CALL_LIMIT_MS, type ToolResult } from "../domain/tools.ts";
import { flatten, POLICIES, restrictArguments, restrictResult } from "./policy.ts";
import type { Tool, ToolSource } from "./tool.ts";

/** Connects to one of our own servers, in memory. A tool with no policy is left out. */
export async function builtIn(server: McpServer): Promise<ToolSource> {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "deskhand", version: "1" });
  await Promise.all([server.connect(far), client.connect(near)]);

  // Not `listTools` and `callTool`, which would compile and check the output schemas of our own results.
  const listed = await client.request({ method: "tools/list" }, ListToolsResultSchema);
  const tools = listed.tools.flatMap((listing): Tool[] => {
    const { name, description = "" } = listing;
    const policy = POLICIES[name];
    if (!policy) return [];
    return [
      {
        listing: { ...listing, description },
        policy,
        isOpen: (argument) => argument !== "customer_id" && (policy.arguments ?? []).includes(argument),
        restrict: (given, person) => restrictArguments(policy, flatten(given), person),
        async run(args, context) {
          const params = { name, arguments: args, _meta: { [CALL_CONTEXT_KEY]: context } };
          const response = await client.request({ method: "tools/call", params }, CallToolResultSchema, {
            timeout: CALL_LIMIT_MS,
          });
          return restrictResult(response.structuredContent as ToolResult, context.caller.person);
        },
      },
    ];
  });
  return {
    name: client.getServerVersion()?.name ?? "",
    tools: () => tools,
    problem: () => null,
    close: () => client.close(),
  };
}
