import { IANAZone } from "luxon";
import { z } from "zod";
import { listCustomersWithOpenTickets, requireCustomer } from "../../src/customers/store.ts";
import { CUSTOMER_STATUSES, PRIORITIES, TICKET_STATUSES, WAITING_ON } from "../../src/domain/records.ts";
import { ticketHistory } from "../../src/tickets/history.ts";
import { listTickets, ticketNumbered } from "../../src/tickets/records.ts";
import { customerId, paging, text, ticketId } from "../common/inputs.ts";
import * as outputs from "../common/outputs.ts";
import { defineTool, type ToolDefinition } from "../common/server.ts";

const days = z
  .object({
    from: z.iso.date(),
    to: z.iso.date(),
    zone: z.string().refine(IANAZone.isValidZone).default("UTC"),
  })
  .refine(({ from, to }) => from <= to, "must not end before it begins")
  .describe("The first and the last day");

export const readTools: ToolDefinition[] = [
  defineTool({
    name: "get_ticket",
    description: "Get one ticket with its history.",
    input: z.object({ ticket_id: ticketId }),
    output: {
      data: outputs.ticket.extend({
        history: z.array(z.looseObject({ kind: z.string(), text: z.string(), at: z.string() })),
      }),
    },
    async run({ ticket_id }, sql, { caller }) {
      const ticket = await ticketNumbered(sql, ticket_id, caller.person);
      return { data: { ...ticket, history: await ticketHistory(sql, ticket.id, caller) } };
    },
  }),
  defineTool({
    name: "list_tickets",
    description: "List tickets that match every filter given, newest first unless ordered otherwise.",
    input: z.object({
      customer_id: customerId.optional(),
      status: z
        .enum([...TICKET_STATUSES, "unresolved"])
        .optional()
        .describe("unresolved means open or in progress"),
      priority: z.enum(PRIORITIES).optional(),
      customer_tier: text(50).optional(),
      customer_status: z.enum(CUSTOMER_STATUSES).optional(),
      assignee: text(200).optional(),
      assignee_name: text(200).optional().describe("A first, last or whole name"),
      unassigned: z.boolean().optional(),
      overdue: z.boolean().optional(),
      waiting_on: z.enum(WAITING_ON).optional(),
      opened: days.optional(),
      resolved: days.optional(),
      about: text(200).optional().describe("Words of the issue"),
      tag: text(60).optional(),
      order: z.enum(["newest", "oldest", "longest_waiting", "soonest_due"]).optional(),
      ...paging,
    }),
    output: outputs.pageOf(outputs.ticket),
    async run(filter, sql, { caller }) {
      if (filter.customer_id !== undefined) await requireCustomer(sql, filter.customer_id);
      return listTickets(sql, filter, caller.person);
    },
  }),
  defineTool({
    name: "get_customer_history",
    description: "Get a customer's record with their tickets, newest first.",
    input: z.object({ customer_id: customerId, ...paging }),
    output: {
      customer: outputs.customer,
      tickets: z.array(outputs.ticket),
      ticket_count: z.int(),
      ...outputs.paged,
    },
    async run(filter, sql, { caller }) {
      const customer = await requireCustomer(sql, filter.customer_id);
      const { data, total, ...rest } = await listTickets(sql, filter, caller.person);
      return { customer, tickets: data, ticket_count: total, ...rest };
    },
  }),
  defineTool({
    name: "get_open_tickets",
    description: "List the tickets that are open or in progress, newest first.",
    input: z.object(paging),
    output: outputs.pageOf(outputs.ticket),
    run: (page, sql, { caller }) => listTickets(sql, { ...page, status: "unresolved" }, caller.person),
  }),
  defineTool({
    name: "get_customers_with_open_tickets",
    description: "List the customers who have tickets that are open or in progress, with how many.",
    input: z.object({ status: z.enum(CUSTOMER_STATUSES).optional(), tier: text(50).optional(), ...paging }),
    output: outputs.pageOf(outputs.customer.extend({ open_tickets: z.int() })),
    run: (filter, sql) => listCustomersWithOpenTickets(sql, filter),
  }),
];
