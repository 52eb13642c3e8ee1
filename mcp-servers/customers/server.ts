import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { withDomainsAndContacts } from "../../src/customers/accounts.ts";
import type { CustomerCommand } from "../../src/customers/changes.ts";
import { addContact } from "../../src/customers/contacts.ts";
import { isEmailAddress } from "../../src/customers/email-address.ts";
import { listCustomers, requireCustomer } from "../../src/customers/store.ts";
import { Refused } from "../../src/domain/errors.ts";
import { isPhoneNumber } from "../../src/domain/phones.ts";
import { CUSTOMER_STATUSES } from "../../src/domain/records.ts";
import type { Database } from "../../src/infra/postgres/database.ts";
import { customerId, paging, text } from "../common/inputs.ts";
import * as outputs from "../common/outputs.ts";
import { createServer, defineTool, type ToolDefinition } from "../common/server.ts";

const status = z.enum(CUSTOMER_STATUSES);

const domains = z.array(text(300)).min(1).max(50).optional();

const details = {
  name: text(200).optional(),
  email: text(254).refine(isEmailAddress, "is not a valid email address").optional(),
  phone: text(40).refine(isPhoneNumber, "is not a valid phone number").optional(),
};

const editableFields = {
  ...details,
  status: status.optional(),
  // The gateway drops a null, which models give for an argument that they do not mean.
  owner: z
    .string()
    .trim()
    .max(254)
    .optional()
    .describe(
      "The colleague who looks after the account: a chat address, a name or an email address. Empty for none",
    ),
  add_domains: domains.describe("The account's own email domains, such as acme.com"),
  remove_domains: domains,
};

const readTools = [
  defineTool({
    name: "get_customer",
    description: "Get one customer's record.",
    input: z.object({ customer_id: customerId }),
    output: { data: outputs.account },
    run: async ({ customer_id }, sql) => ({
      data: await withDomainsAndContacts(sql, await requireCustomer(sql, customer_id)),
    }),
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
      "Find customers by part of a name, email address, company, phone number, external id or domain, their own or a contact's. A whole name or address finds only its owners.",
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
    output: { data: outputs.account, changed: outputs.changed },
    writes: "replaces",
    async run({ customer_id, data, ...fields }, tx) {
      const wanted = { ...data, ...fields };
      if (Object.keys(wanted).length === 0)
        throw new Refused("Give a name, email, phone, status, owner or domains to change.");
      const { customer, changed } = await change(tx, customer_id, {
        ...wanted,
        owner: wanted.owner === "" ? null : wanted.owner,
      });
      return { data: await withDomainsAndContacts(tx, customer), changed };
    },
  });
}

const addContactTool = defineTool({
  name: "add_contact",
  description:
    "Add a person to a customer's account, or update the contact with that email address. Whoever proves the address can then act for the account. In a conversation, the asker confirms first.",
  input: z.strictObject({ customer_id: customerId, ...details }),
  output: { data: outputs.contact },
  writes: "replaces",
  run: async ({ customer_id, ...given }, tx) => ({ data: await addContact(tx, customer_id, given) }),
});

export function createCustomersServer(db: Database, change: CustomerCommand): McpServer {
  return createServer("customers", db, [...readTools, updateTool(change), addContactTool]);
}
