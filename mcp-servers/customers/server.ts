import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import type { CustomerCommand } from "../../src/customers/changes.ts";
import { listCustomers, requireCustomer } from "../../src/customers/store.ts";
import { Refused } from "../../src/domain/errors.ts";
import { isPhoneNumber } from "../../src/domain/phones.ts";
import { CUSTOMER_STATUSES } from "../../src/domain/records.ts";
import type { Database } from "../../src/infra/postgres/database.ts";
import { customerId, paging, text } from "../common/inputs.ts";
import * as outputs from "../common/outputs.ts";
import { createServer, defineTool, type ToolDefinition } from "../common/server.ts";

const status = z.enum(CUSTOMER_STATUSES);

function isEmailAddress(value: string): boolean {
  return /^[^\s@<>(),;:"]+@(?:[\p{L}\p{N}-]+\.)+\p{L}{2,}$/u.test(value) && !value.includes("..");
}

const editableFields = {
  name: text(200).optional(),
  email: text(254).refine(isEmailAddress, "is not a valid email address").optional(),
  phone: text(40).refine(isPhoneNumber, "is not a valid phone number").optional(),
  status: status.optional(),
};

const readTools = [
  defineTool({
    name: "get_customer",
    description: "Get one customer's record.",
    input: z.object({ customer_id: customerId }),
    output: { data: outputs.customer },
    run: async ({ customer_id }, sql) => ({ data: await requireCustomer(sql, customer_id) }),
  }),
  defineTool({
    name: "list_customers",
    description: "List customers by id, optionally of one status or tier.",
    input: z.object({ status: status.optional(), tier: text(50).optional(), ...paging }),
    output: outputs.pageOf(outputs.customer),
    run: (filter, sql) => listCustomers(sql, filter),
  }),
  defineTool({
    name: "search_customers",
    description:
      "Find customers by part of a name, email address, company, phone number or external id. A whole name or address finds only its owners.",
    input: z.object({ query: text(200), ...paging }),
    output: outputs.pageOf(outputs.customer),
    run: (filter, sql) => listCustomers(sql, filter),
  }),
  defineTool({
    name: "get_premium_customers",
    description: "List the customers on the premium tier.",
    input: z.object(paging),
    output: outputs.pageOf(outputs.customer),
    run: (page, sql) => listCustomers(sql, { ...page, tier: "premium" }),
  }),
];

function updateTool(change: CustomerCommand): ToolDefinition {
  return defineTool({
    name: "update_customer",
    description:
      "Change a customer's details. In a conversation, the asker confirms before anything changes.",
    input: z.strictObject({
      customer_id: customerId,
      ...editableFields,
      data: z.strictObject(editableFields).optional().describe("The same fields, for clients that nest them"),
    }),
    output: { data: outputs.customer, changed: outputs.changed },
    writes: "replaces",
    async run({ customer_id, data, ...fields }, tx) {
      const wanted = { ...data, ...fields };
      if (Object.keys(wanted).length === 0)
        throw new Refused("Give a name, email, phone or status to change.");
      const { customer, changed } = await change(tx, customer_id, wanted);
      return { data: customer, changed };
    },
  });
}

export function createCustomersServer(db: Database, change: CustomerCommand): McpServer {
  return createServer("customers", db, [...readTools, updateTool(change)]);
}
