import { z } from "zod";
import { requireCustomer } from "../../src/customers/store.ts";
import { Refused } from "../../src/domain/errors.ts";
import { MAX_MESSAGE_LENGTH } from "../../src/domain/message.ts";
import { isStaff, type Person } from "../../src/domain/people.ts";
import { PRIORITIES, TICKET_STATUSES } from "../../src/domain/records.ts";
import type { Handoff } from "../../src/domain/turn.ts";
import type { Transaction } from "../../src/infra/postgres/database.ts";
import { lockKey } from "../../src/infra/postgres/database.ts";
import { findSameProblem } from "../../src/tickets/matching.ts";
import {
  addEvent,
  countUnresolved,
  insertTicket,
  openProblems,
  requireTicket,
  updateTicket,
} from "../../src/tickets/records.ts";
import { changedFields, customerId, text, ticketId } from "../common/inputs.ts";
import * as outputs from "../common/outputs.ts";
import { defineTool, type ToolDefinition } from "../common/server.ts";

/** What the desk does when a tool is called, inside the tool's transaction. */
export interface DeskHooks {
  escalate(sql: Transaction, person: Person, handoff: Handoff): Promise<unknown>;
  onResolve(sql: Transaction, person: Person, ticketId: number): Promise<unknown>;
  onChange(sql: Transaction, event: "ticket.created" | "ticket.updated", ticketId: number): Promise<unknown>;
}

const priority = z.enum(PRIORITIES);
/** A turn can join a few short messages to one of the greatest length. */
const message = text(2 * MAX_MESSAGE_LENGTH);

function createTicketTool({ onChange }: DeskHooks): ToolDefinition {
  return defineTool({
    name: "create_ticket",
    description:
      "Open a ticket for a problem. In a conversation, a repeat of an unresolved problem is added to its ticket instead.",
    input: z.object({
      customer_id: customerId.optional(),
      issue: message.describe("The problem, in the asker's words"),
      priority: priority.default("medium"),
      topic: text(60).optional().describe("Set by Deskhand's router; leave it out"),
    }),
    output: { data: outputs.ticket, merged: z.boolean(), unresolved_count: z.int() },
    writes: "adds",
    async run({ customer_id = null, issue, priority, topic = null }, sql, { caller: { person }, turn }) {
      if (customer_id !== null) await requireCustomer(sql, customer_id);
      const owner = {
        customerId: customer_id,
        requester: person.id,
        channelCustomerId: person.channelCustomerId,
      };
      const conversationId = turn?.conversationId ?? null;
      // Two threads that report one problem at the same moment must see each other's ticket.
      await lockKey(sql, `tickets of ${customer_id ?? person.id}`);
      const same = turn
        ? findSameProblem({ issue, topic }, await openProblems(sql, owner, turn.conversationId))
        : undefined;

      const id =
        same?.id ??
        (await insertTicket(sql, {
          ...owner,
          issue,
          topic,
          priority,
          conversationId,
          isInternal: turn !== null && isStaff(person),
        }));
      if (same) {
        const raised =
          PRIORITIES.indexOf(priority) > PRIORITIES.indexOf(same.priority) ? priority : undefined;
        await updateTicket(sql, id, { priority: raised, conversationId: turn?.conversationId });
        await addEvent(sql, id, {
          kind: "comment",
          author: person.id,
          text: issue,
          internal: isStaff(person),
        });
      } else {
        await addEvent(sql, id, {
          kind: "opened",
          author: person.id,
          text: `Opened with ${priority} priority`,
          internal: false,
        });
      }
      await onChange(sql, same ? "ticket.updated" : "ticket.created", id);
      return {
        data: await requireTicket(sql, id, person),
        merged: same !== undefined,
        unresolved_count: await countUnresolved(sql, owner),
      };
    },
  });
}

function commentOnTicketTool({ onChange }: DeskHooks): ToolDefinition {
  return defineTool({
    name: "comment_on_ticket",
    description: "Add a comment to a ticket.",
    input: z.object({
      ticket_id: ticketId,
      text: message,
      internal: z.boolean().optional().describe("Hidden from the customer; the default for staff"),
    }),
    output: { data: outputs.ticket },
    writes: "adds",
    async run({ ticket_id, text, internal }, sql, { caller: { person } }) {
      await requireTicket(sql, ticket_id, person);
      await addEvent(sql, ticket_id, {
        kind: "comment",
        author: person.id,
        text,
        internal: internal ?? isStaff(person),
      });
      await onChange(sql, "ticket.updated", ticket_id);
      return { data: await requireTicket(sql, ticket_id, person) };
    },
  });
}

function updateTicketTool({ onResolve, onChange }: DeskHooks): ToolDefinition {
  return defineTool({
    name: "update_ticket",
    description:
      "Change a ticket's status, priority or assignee. In a conversation, the asker confirms first.",
    input: z.strictObject({
      ticket_id: ticketId,
      status: z.enum(TICKET_STATUSES).optional(),
      priority: priority.optional(),
      assignee: text(200).optional(),
    }),
    output: { data: outputs.ticket, changed: outputs.changed },
    writes: "replaces",
    async run({ ticket_id, ...wanted }, sql, { caller: { person } }) {
      if (Object.keys(wanted).length === 0)
        throw new Refused("Give a status, priority or assignee to change.");
      const changed = changedFields(await requireTicket(sql, ticket_id, person), wanted);
      if (changed.includes("status") && wanted.status === "resolved") await onResolve(sql, person, ticket_id);
      if (changed.length > 0) await updateTicket(sql, ticket_id, wanted);
      for (const field of changed) {
        const text = `Set ${field} to ${wanted[field]}`;
        await addEvent(sql, ticket_id, {
          kind: "changed",
          author: person.id,
          text,
          internal: field === "assignee",
        });
      }
      if (changed.length > 0) await onChange(sql, "ticket.updated", ticket_id);
      return { data: await requireTicket(sql, ticket_id, person), changed };
    },
  });
}

function escalateTicketTool({ escalate }: DeskHooks): ToolDefinition {
  return defineTool({
    name: "escalate_ticket",
    description: "Hand an existing ticket to the support leads.",
    input: z.object({ ticket_id: ticketId, reason: message }),
    output: { data: outputs.ticket },
    writes: "adds",
    async run({ ticket_id, reason }, sql, { caller: { person }, turn }) {
      const ticket = await requireTicket(sql, ticket_id, person);
      await addEvent(sql, ticket_id, { kind: "escalated", author: person.id, text: reason, internal: true });
      // A turn hands off in its own commit, together with the notice to the asker.
      if (!turn) {
        const { priority, customer_id: customerId } = ticket;
        await escalate(sql, person, {
          reason: "judgement",
          request: reason,
          priority,
          ticketId: ticket_id,
          customerId,
        });
      }
      return { data: ticket };
    },
  });
}

export function writeTools(desk: DeskHooks): ToolDefinition[] {
  return [createTicketTool, commentOnTicketTool, updateTicketTool, escalateTicketTool].map((define) =>
    define(desk),
  );
}
