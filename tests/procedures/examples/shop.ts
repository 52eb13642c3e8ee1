import { readFileSync } from "node:fs";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { parse } from "yaml";
import { createShop, sampleRecords } from "../../../examples/orders/shop.js";
import { packagePath } from "../../../src/infra/package-path.ts";
import { listen } from "../../support/servers.ts";

const { tools } = parse(readFileSync(packagePath("examples/orders/deskhand.yaml"), "utf8")).mcpServers.orders;

/**
 * The example shop on loopback, where it outlives the service, with the example's policy for it. `writes` lists each
 * write that arrives, even one that the shop refuses. `onCall` is awaited before a call is carried out.
 */
export async function httpShop() {
  const records = sampleRecords();
  const shop = {
    writes: [],
    onCall: async (_tool) => {},
    reset: () => Object.assign(records, sampleRecords()),
  };
  const { url } = await listen(async (request, raw, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const body = JSON.parse(raw);
    if (body.method === "tools/call") {
      const { name, arguments: args } = body.params;
      if (!tools[name].read_only) shop.writes.push({ name, ...args });
      await shop.onCall(name);
    }
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await createShop(records).connect(transport);
    await transport.handleRequest(request, response, body);
  });
  const policy = {
    procedures: [packagePath("examples/orders/procedures")],
    mcpServers: { orders: { url, tools } },
  };
  return Object.assign(shop, { policy });
}

export const cancellation = (order_number) => ({ name: "cancel_order", order_number, customer_id: 12345 });
export const refund = (charge_id, amount) => ({
  name: "refund_charge",
  charge_id,
  amount,
  customer_id: 12345,
});
