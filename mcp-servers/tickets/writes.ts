import { z } from "zod";
import { Refused } from "../../src/domain/errors.ts";
import { MAX_MESSAGE_LENGTH } from "../../src/domain/message.ts";
import { isStaff } from "../../src/domain/people.ts";
import { changedFields, PRIORITIES, TICKET_STATUSES, WAITING_ON } from "../../src/domain/records.ts";
import type { CallContext } from "../../src/domain/tools.ts";
import type { Sql } from "../../src/infra/postgres/database.ts";
import { colleagueNamed, listColleagues } from "../../src/people/colleagues.ts";
import type { Actor } from "../../src/tickets/actor.ts";
import { isInteractive } from "../../src/tickets/actor.ts";
import type { TicketCommands } from "../../src/tickets/commands.ts";
import type { Recipient } from "../../src/tickets/recipients.ts";
import { recipientsOf } from "../../src/tickets/recipients.ts";
import { countUnresolved, inItsPlace, requireTicket } from "../../src/tickets/records.ts";
import { lockTicket } from "../../src/tickets/store.ts";
import { MOST_TAGS } from "../../src/tickets/tags.ts";
import type { Owner } from "../../src/tickets/ticket.ts";
import { customerId, text, ticketId, wholeNumber } from "../common/inputs.ts";
import * as outputs from "../common/outputs.ts";
import type { ToolDefinition } from "../common/server.ts";
import { defineTool } from "../common/server.ts";

const priority = z.enum(PRIORITIES);
const tags = z.array(text(60)).min(1).max(MOST_TAGS).optional();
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
      internal: z
        .boolean()
        .optional()
        .describe("Hide the issue from the customer. A conversation does so anyway"),
    }),
    output: { data: outputs.ticket, merged: z.boolean(), unresolved_count: z.int() },
    writes: "adds",
    async run({ customer_id: customerId = null, issue, priority, topic = null, notify, internal }, tx, call) {
      const { person } = call.caller;
      const report = {
        customerId,
        issue,
        priority,
        topic,
        isInternal: internal,
        track: tracksNow(call, notify),
      };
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
    async run({ ticket_id: given, text: words, internal = true, to, notify }, tx, call) {
      const { person } = call.caller;
      const actor = actorOfCall(call);
      const { id: ticketId } = await inItsPlace(tx, await requireTicket(tx, given, person), person);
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

/** A program's assignee is any text. In a chat it must be a colleague, once the platform has named any. */
async function assigneeFor(sql: Sql, actor: Actor, written: string): Promise<Owner | string> {
  const colleagues = await listColleagues(sql);
  const isCheckable = isInteractive(actor) && colleagues.length > 0 && written !== actor.person?.id;
  if (isCheckable && actor.person) return colleagueNamed(sql, written, [], actor.person);
  const known = colleagues.find(({ id }) => id === written);
  return known ? { id: known.id, name: known.name } : written;
}

function updateTicketTool({ handling }: TicketCommands): ToolDefinition {
  return defineTool({
    name: "update_ticket",
    description:
      "Change a ticket's status, priority, assignee or tags, or whose turn it is. In a conversation, the asker confirms first.",
    input: z.strictObject({
      ticket_id: ticketId,
      status: z.enum(TICKET_STATUSES).optional(),
      priority: priority.optional(),
      assignee: text(200).optional(),
      add_tags: tags,
      remove_tags: tags,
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
      const actor = actorOfCall(call);
      const { add_tags: addTags, remove_tags: removeTags, ...fields } = wanted;
      const { status, priority, waiting_on: waitingOn, snoozed_until: until } = fields;
      if (Object.keys(wanted).length === 0 && !notify)
        throw new Refused("Give a status, priority, assignee or tags to change, or whose turn it is.");
      const before = await requireTicket(tx, ticketId, person);
      const assignee = fields.assignee && (await assigneeFor(tx, actor, fields.assignee));
      const snoozedUntil = until ? new Date(until) : undefined;
      await handling.edit(tx, actor, {
        addTags,
        removeTags,
        ticketId,
        status,
        priority,
        assignee,
        waitingOn,
        snoozedUntil,
        notify,
      });
      const data = await requireTicket(tx, ticketId, person);
      const hasNewTags = String(data.tags) !== String(before.tags);
      return { data, changed: [...changedFields(before, fields), ...(hasNewTags ? ["tags"] : [])] };
    },
  });
}

function mergeTicketTool({ merge }: TicketCommands): ToolDefinition {
  return defineTool({
    name: "merge_ticket",
    description:
      "Close a duplicate ticket, and move its askers to another ticket of the same customer. In a conversation, the asker confirms first.",
    input: z.strictObject({ ticket_id: ticketId, into_ticket_id: wholeNumber(0, "The ticket that stays") }),
    output: { data: outputs.ticket.describe("The ticket that stays") },
    writes: "replaces",
    async run({ ticket_id: ticketId, into_ticket_id: intoId }, tx, call) {
      await merge(tx, actorOfCall(call), { ticketId, intoId });
      return { data: await requireTicket(tx, intoId, call.caller.person) };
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
    async run({ ticket_id: given, reason: words }, tx, call) {
      const { person } = call.caller;
      const actor = actorOfCall(call);
      const { id: ticketId } = await inItsPlace(tx, await requireTicket(tx, given, person), person);
      if (call.turn) await requests.requestEscalation(tx, actor, { ticketId, words });
      else await requests.escalate(tx, actor, { ticketId, words, reason: "judgement" });
      return { data: await requireTicket(tx, ticketId, person) };
    },
  });
}

export function writeTools(commands: TicketCommands): ToolDefinition[] {
  return [createTicketTool, commentOnTicketTool, updateTicketTool, mergeTicketTool, escalateTicketTool].map(
    (define) => define(commands),
  );
}
