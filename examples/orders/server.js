// A small MCP server to start a plug-in from. Replace `orders` and `charges` with calls to your own system.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const orders = [
  { order_number: 1042, customer_id: 5, item: "Door sensor, pack of 4", total: 59, status: "shipped" },
  { order_number: 1043, customer_id: 12345, item: "Wall display", total: 249, status: "being packed" },
  { order_number: 1044, customer_id: 12345, item: "Desk lamp", total: 39.5, status: "received" },
  { order_number: 1045, customer_id: 12345, item: "Badge reader", total: 89, status: "shipped" },
].map((order) => ({ ...order, currency: "USD" }));

const charges = [
  { charge_id: "CH-701", order_number: 1043, amount: 249, date: "2026-12-14" },
  { charge_id: "CH-702", order_number: 1043, amount: 249, date: "2026-12-15" },
  { charge_id: "CH-703", order_number: 1044, amount: 39.5, date: "2026-12-18" },
  { charge_id: "CH-704", order_number: 1044, amount: 39.5, date: "2026-12-19" },
  { charge_id: "CH-705", order_number: 1045, amount: 89, date: "2026-12-02" },
].map((charge) => {
  const { customer_id, item, currency } =
    orders.find((one) => one.order_number === charge.order_number) ?? {};
  return { ...charge, customer_id, item, currency, status: "paid" };
});

const server = new McpServer({ name: "orders", version: "1.0.0" });

/**
 * Adds a tool that sees only one customer's records. Deskhand fills in `customer_id` for a customer.
 * Always filter by it: it is what keeps customers apart. What `run` throws is the tool's error.
 * @param {string} name
 * @param {string} description
 * @param {Record<string, z.ZodType>} input
 * @param {(own: {orders: typeof orders, charges: typeof charges}, args: Record<string, unknown>) => Record<string, unknown>} run
 */
function tool(name, description, input, run) {
  const inputSchema = { ...input, customer_id: z.int().optional() };
  server.registerTool(name, { description, inputSchema }, (args) => {
    /** @param {{customer_id?: number | undefined}} record */
    const isOwn = (record) => args.customer_id === undefined || args.customer_id === record.customer_id;
    const result = run({ orders: orders.filter(isOwn), charges: charges.filter(isOwn) }, args);
    return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: result };
  });
}

/** @type {(message: string) => never} */
const refuse = (message) => {
  throw new Error(message);
};

/** @type {(among: typeof orders, number: unknown) => (typeof orders)[number]} */
const findOrder = (among, number) =>
  among.find((one) => one.order_number === number) ?? refuse(`There is no order ${number}.`);

/** @type {(among: typeof charges, id: unknown) => (typeof charges)[number]} */
const findCharge = (among, id) =>
  among.find((one) => one.charge_id === id) ?? refuse(`There is no charge ${id}.`);

tool("list_orders", "List a customer's orders.", {}, (own) => ({ orders: own.orders }));

tool("get_order", "Find where an order is.", { order_number: z.int() }, (own, args) =>
  findOrder(own.orders, args.order_number),
);

tool("cancel_order", "Cancel an order.", { order_number: z.int() }, (own, args) => {
  const order = findOrder(own.orders, args.order_number);
  if (order.status === "shipped") refuse(`Order ${order.order_number} has shipped.`);
  return Object.assign(order, { status: "cancelled" });
});

tool("list_charges", "List a customer's charges.", {}, (own) => ({ charges: own.charges }));

tool("get_charge", "Look up a charge.", { charge_id: z.string() }, (own, args) =>
  findCharge(own.charges, args.charge_id),
);

tool(
  "refund_charge",
  "Refund a charge in full.",
  { charge_id: z.string(), amount: z.number() },
  (own, args) => {
    const charge = findCharge(own.charges, args.charge_id);
    if (charge.status !== "paid") refuse(`Charge ${charge.charge_id} is already refunded.`);
    if (charge.amount !== args.amount) refuse(`Charge ${charge.charge_id} is for ${charge.amount}.`);
    return Object.assign(charge, { status: "refunded" });
  },
);

await server.connect(new StdioServerTransport());
