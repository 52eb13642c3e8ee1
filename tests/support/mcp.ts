import { expect } from "vitest";

/** Calls a tool as a script does. Calls with the same `key` are one write. */
export async function callOverMcp(world, token, name, args, key?) {
  const response = await fetch(`${world.serviceUrl}/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    },
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name, arguments: args, _meta: { "deskhand/idempotency-key": key } },
    }),
  });
  expect(response.status).toBe(200);
  return (await response.json()).result.structuredContent;
}
