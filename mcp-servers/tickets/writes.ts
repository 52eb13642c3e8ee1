import { z } from "zod";
import { Refused } from "../../src/domain/errors.ts";
import { MAX_MESSAGE_LENGTH } from "../../src/domain/message.ts";
import { isStaff } from "../../src/domain/people.ts";
import { changedFields, PRIORITIES, TICKET_STATUSES, WAITING_ON } from "../../src/domain/records.ts";
import type { CallContext } from "../../src/domain/tools.ts";
import type { Actor } from "../../src/tickets/actor.ts";
import { isInteractive } from "../../src/tickets/actor.ts";
import type { TicketCommands } from "../../src/tickets/commands.ts";
import type { Recipient } from "../../src/tickets/recipients.ts";
import { recipientsOf } from "../../src/tickets/recipients.ts";
import { countUnresolved, requireTicket } from "../../src/tickets/records.ts";
import { lockTicket } from "../../src/tickets/store.ts";
import { customerId, text, ticketId } from "../common/inputs.ts";
import * as outputs from "../common/outputs.ts";
import type { ToolDefinition } from "../common/server.ts";
import { defineTool } from "../common/server.ts";

const priority = z.enum(PRIORITIES);
/** A turn can join a few short messages to one of the greatest length. */
const message = text(2 * MAX_MESSAGE_LENGTH);

function notifyArgument(what: string): z.ZodOptional<z.ZodBoolean> {
  return z.boolean().optional().describe(`${what} A conversation does so anyway; leave it out there`);
}

function actorOfCall({ caller: { person, audience }, turn, askedIn }: CallContext): Actor {
  const where = turn ?? askedIn;
  if (!where) return { person, origin: "tool" };
  const chat = { conversationId: where.conversationId, place: where.place, audience };
  return { person, origin: "chat", chat, turnId: turn?.id };
}

/** A turn gives its tickets their cards when it commits. Any other call does so now, if it is from a chat or asks to. */
function tracksNow({ turn, askedIn }: CallContext, notify: boolean | undefined): boolean {
  return turn === null && (askedIn !== undefined || notify === true);
}

function createTicketTool({ requests }: TicketCommands): ToolDefinition {
  return defineTool({
    name: "create_ticket",
    description:
      "Open a ticket for a problem. In a conversation, a repeat of an unresolved problem is added to its ticket instead.",
    input: z.object({
      customer_id: customerId.optional(),
      issue: message.describe("The problem, in the asker's words"),
      priority: priority.default("medium"),
      topic: text(60).optional().describe("Set by Deskhand's router; leave it out"),
      notify: notifyArgument("Give it a card and deadlines."),
    }),
    output: { data: outputs.ticket, merged: z.boolean(), unresolved_count: z.int() },
    writes: "adds",
    async run({ customer_id: customerId = null, issue, priority, topic = null, notify }, tx, call) {
      const { person } = call.caller;
      const report = { customerId, issue, priority, topic, track: tracksNow(call, notify) };
      const { ticket, isMerged } = await requests.open(tx, actorOfCall(call), report);
      return {
        data: await requireTicket(tx, ticket.id, person),
        merged: isMerged,
        unresolved_count: await countUnresolved(tx, customerId, person),
      };
    },
  });
}

function commentOnTicketTool({ requests, handling, replies }: TicketCommands): ToolDefinition {
  return defineTool({
    name: "comment_on_ticket",
    description:
      "Add a comment to a ticket. In a conversation, a comment of staff's that is not internal is also sent to whoever raised the ticket.",
    input: z.object({
      ticket_id: ticketId,
      text: message,
      internal: z.boolean().optional().describe("Hidden from the customer; the default for staff"),
      to: text(200)
        .optional()
        .describe("When several people raised the ticket: the name of the one it is for, or all"),
      notify: notifyArgument(
        "Send a comment that is not internal to whoever raised the ticket, and give the ticket a card.",
      ),
    }),
    output: { data: outputs.ticket, sent_to: z.array(z.string()).describe("Whom it is on its way to") },
    writes: "adds",
    async run({ ticket_id: ticketId, text: words, internal = true, to, notify }, tx, call) {
      const { person } = call.caller;
      const actor = actorOfCall(call);
      await requireTicket(tx, ticketId, person);
      const notifies = isInteractive(actor) || notify === true;
      let recipients: Recipient[] = [];
      if (!isStaff(person))
        await requests.add(tx, actor, { ticketId, words, track: tracksNow(call, notify) });
      else if (!internal && notifies && recipientsOf(await lockTicket(tx, ticketId)).length > 0)
        recipients = await replies.send(tx, actor, {
          ticketId,
          words,
          to: to ? { name: to } : null,
          isPublic: true,
        });
      else await handling.comment(tx, actor, { ticketId, words, isInternal: internal, notify: notifies });
      return { data: await requireTicket(tx, ticketId, person), sent_to: recipients.map(({ name }) => name) };
    },
  });
}

function updateTicketTool({ handling }: TicketCommands): ToolDefinition {
  return defineTool({
    name: "update_ticket",
    description:
      "Change a ticket's status, priority or assignee, or whose turn it is. In a conversation, the asker confirms first.",
    input: z.strictObject({
      ticket_id: ticketId,
      status: z.enum(TICKET_STATUSES).optional(),
      priority: priority.optional(),
      assignee: text(200).optional(),
      waiting_on: z.enum(WAITING_ON).optional().describe("Deadlines rest while it is the customer's turn"),
      snoozed_until: z.iso.datetime({ offset: true }).optional().describe("Snoozes it until this time"),
      notify: notifyArgument(
        "Tell whoever raised the ticket if this resolves it, and give an open ticket a card.",
      ),
    }),
    output: { data: outputs.ticket, changed: outputs.changed },
    writes: "replaces",
    async run({ ticket_id: ticketId, notify, ...wanted }, tx, call) {
      const { person } = call.caller;
      const { status, priority, assignee, waiting_on: waitingOn, snoozed_until: until } = wanted;
      if (Object.keys(wanted).length === 0 && !notify)
        throw new Refused("Give a status, priority or assignee to change, or whose turn it is.");
      const changed = changedFields(await requireTicket(tx, ticketId, person), wanted);
      const snoozedUntil = until ? new Date(until) : undefined;
      await handling.edit(tx, actorOfCall(call), {
        ticketId,
        status,
        priority,
        assignee,
        waitingOn,
        snoozedUntil,
        notify,
      });
      return { data: await requireTicket(tx, ticketId, person), changed };
    },
  });
}

function escalateTicketTool({ requests }: TicketCommands): ToolDefinition {
  return defineTool({
    name: "escalate_ticket",
    description: "Hand an existing ticket to the support leads.",
    input: z.object({ ticket_id: ticketId, reason: message }),
    output: { data: outputs.ticket },
    writes: "adds",
    async run({ ticket_id: ticketId, reason: words }, tx, call) {
      const { person } = call.caller;
      const actor = actorOfCall(call);
      await requireTicket(tx, ticketId, person);
      if (call.turn) await requests.requestEscalation(tx, actor, { ticketId, words });
      else await requests.escalate(tx, actor, { ticketId, words, reason: "judgement" });
      return { data: await requireTicket(tx, ticketId, person) };
    },
  });
}

export function writeTools(commands: TicketCommands): ToolDefinition[] {
  return [createTicketTool, commentOnTicketTool, updateTicketTool, escalateTicketTool].map((define) =>
    define(commands),
  );
}
