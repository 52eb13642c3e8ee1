import { z } from "zod";
import { CUSTOMER_STATUSES, PRIORITIES, TICKET_STATUSES, WAITING_ON } from "../../src/domain/records.ts";

// These describe results to clients. Optional fields are those that only staff get.

const text = z.string().nullable();

export const contact = z.looseObject({
  id: z.int(),
  customer_id: z.int(),
  name: text,
  email: text,
  phone: text,
  external_id: text,
});

export const customer = z.looseObject({
  id: z.int(),
  name: z.string(),
  email: text,
  phone: text,
  company: text,
  tier: z.string(),
  status: z.enum(CUSTOMER_STATUSES),
  external_id: text.optional(),
  owner: text.optional(),
  created_at: z.string(),
  updated_at: z.string(),
});

export const account = customer.extend({
  domains: z.array(z.string()).optional(),
  contacts: z.array(contact).optional().describe("The first of contact_count"),
  contact_count: z.int().optional(),
});

export const ticket = z.looseObject({
  id: z.int(),
  customer_id: z.int().nullable(),
  customer_name: text,
  issue: z.string(),
  status: z.enum(TICKET_STATUSES),
  priority: z.enum(PRIORITIES),
  assignee: text.optional(),
  assignee_name: text.optional(),
  waiting_since: text.optional(),
  conversation_id: text.optional(),
  waiting_on: z.enum(WAITING_ON).optional(),
  snoozed_until: text.optional(),
  respond_by: text.optional(),
  resolve_by: text.optional(),
  tags: z.array(z.string()).optional(),
  merged_into: z.int().nullable().optional(),
  created_at: z.string(),
  updated_at: z.string(),
  resolved_at: text,
});

export const changed = z.array(z.string()).describe("The fields that now differ");

export const paged = {
  more_than_total: z.boolean().describe("The count stopped early"),
  truncated: z.boolean(),
  next_offset: z.int().nullable(),
};

export function pageOf(item: z.ZodType): z.ZodRawShape {
  return { data: z.array(item), total: z.int(), ...paged };
}
