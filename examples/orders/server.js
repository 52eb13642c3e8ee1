// A small MCP server to start a plug-in from. Replace `orders` with calls to your own system.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const orders = [
  {
    order_number: 1042,
    customer_id: 5,
    item: "Door sensor, pack of 4",
    status: "shipped",
    arrives: "in two days",
  },
  {
    order_number: 1043,
    customer_id: 12345,
    item: "Wall display",
    status: "being packed",
    arrives: "next week",
  },
];

const inputSchema = {
  order_number: z.int(),
  // Deskhand fills this in for a customer. Always filter by it: it is what keeps customers apart.
  customer_id: z.int().optional(),
};

/** @param {(order: (typeof orders)[number]) => void} [change] */
function withOrder(change) {
  /** @param {{order_number: number, customer_id?: number}} args */
  return ({ order_number, customer_id }) => {
    const order = orders.find(
      (one) => one.order_number === order_number && (customer_id ?? one.customer_id) === one.customer_id,
    );
    if (order) change?.(order);
    const text = order ? JSON.stringify(order) : `There is no order ${order_number}.`;
    return {
      content: [{ type: /** @type {const} */ ("text"), text }],
      structuredContent: order,
      isError: !order,
    };
  };
}

const server = new McpServer({ name: "orders", version: "1.0.0" });
server.registerTool("get_order", { description: "Find where an order is.", inputSchema }, withOrder());
server.registerTool(
  "cancel_order",
  { description: "Cancel an order.", inputSchema },
  withOrder((order) => Object.assign(order, { status: "cancelled", arrives: "never" })),
);
await server.connect(new StdioServerTransport());
