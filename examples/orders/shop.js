// A small MCP server to start a plug-in from. Replace `sampleRecords` with calls to your own system.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

export function sampleRecords() {
  const orders = [
    { order_number: 1042, customer_id: 5, item: "Door sensor, pack of 4", total: 59, status: "shipped" },
    { order_number: 1043, customer_id: 12345, item: "Wall display", total: 249, status: "being packed" },
    { order_number: 1044, customer_id: 12345, item: "Desk lamp", total: 39.5, status: "received" },
    { order_number: 1045, customer_id: 12345, item: "Badge reader", total: 89, status: "shipped" },
  ].map((order) => ({ ...order, currency: "USD" }));
  const charges = [
    { charge_id: "CH-701", order_number: 1043, paid_at: "2026-12-14T09:30:00Z" },
    { charge_id: "CH-702", order_number: 1043, paid_at: "2026-12-15T09:30:00Z" },
    { charge_id: "CH-703", order_number: 1044, paid_at: "2026-12-18T09:30:00Z" },
    { charge_id: "CH-704", order_number: 1044, paid_at: "2026-12-19T09:30:00Z" },
    { charge_id: "CH-705", order_number: 1045, paid_at: "2026-12-02T09:30:00Z" },
  ].map((charge) => {
    const { customer_id, item, total, currency } = find(orders, "order_number", charge.order_number);
    const date = charge.paid_at.slice(0, 10);
    return { ...charge, date, customer_id, item, amount: total, currency, status: "paid" };
  });
  return { orders, charges };
}

/** @type {<Item>(among: Item[], field: keyof Item & string, value: unknown) => Item} */
const find = (among, field, value) => {
  const found = among.find((item) => item[field] === value);
  if (!found) throw new Error(`There is no ${field.split("_")[0]} ${value}.`);
  return found;
};

export function createShop(records = sampleRecords()) {
  const server = new McpServer({ name: "orders", version: "1.0.0" });

  /**
   * Deskhand fills in `customer_id` for a customer. Always filter by it: it is what keeps customers apart.
   * What `run` throws is the tool's error.
   * @param {string} name
   * @param {string} description
   * @param {Record<string, z.ZodType>} input
   * @param {(own: typeof records, args: Record<string, unknown>) => Record<string, unknown>} run
   */
  function tool(name, description, input, run) {
    const inputSchema = { ...input, customer_id: z.int().optional() };
    server.registerTool(name, { description, inputSchema }, (args) => {
      /** @param {{customer_id: number}} record */
      const isOwn = ({ customer_id }) => (args.customer_id ?? customer_id) === customer_id;
      const own = { orders: records.orders.filter(isOwn), charges: records.charges.filter(isOwn) };
      const result = run(own, args);
      return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: result };
    });
  }

  tool("list_orders", "List a customer's orders.", {}, ({ orders }) => ({ orders }));

  tool("get_order", "Find where an order is.", { order_number: z.int() }, ({ orders }, args) =>
    find(orders, "order_number", args.order_number),
  );

  tool("cancel_order", "Cancel an order.", { order_number: z.int() }, ({ orders }, args) => {
    const order = find(orders, "order_number", args.order_number);
    if (order.status === "shipped") throw new Error(`Order ${order.order_number} has shipped.`);
    return Object.assign(order, { status: "cancelled" });
  });

  tool("list_charges", "List a customer's charges.", {}, ({ charges }) => ({ charges }));

  tool("get_charge", "Look up a charge.", { charge_id: z.string() }, ({ charges }, args) =>
    find(charges, "charge_id", args.charge_id),
  );

  const refund = { charge_id: z.string(), amount: z.number() };
  tool("refund_charge", "Refund a charge in full.", refund, ({ charges }, args) => {
    const charge = find(charges, "charge_id", args.charge_id);
    if (charge.status !== "paid") throw new Error(`Charge ${charge.charge_id} is already refunded.`);
    if (charge.amount !== args.amount) throw new Error(`Charge ${charge.charge_id} is for ${charge.amount}.`);
    return Object.assign(charge, { status: "refunded" });
  });

  return server;
}
