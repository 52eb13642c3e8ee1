import { Refused } from "../../domain/errors.ts";
import type { Outcome } from "../../domain/outcome.ts";
import type { Person } from "../../domain/people.ts";
import type { WaitingOn } from "../../domain/records.ts";
import { wordCount } from "../../domain/text.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import { DAY_MS } from "../../infra/time.ts";
import { takeUploads } from "../../messaging/uploads.ts";
import { awayAmong, colleagueNamed } from "../../people/colleagues.ts";
import type { Actor } from "../../tickets/actor.ts";
import { requireStaffMember } from "../../tickets/actor.ts";
import type { TicketCommands } from "../../tickets/commands.ts";
import type { TicketEdit } from "../../tickets/handling.ts";
import { ONLY_A_FILE, WAITING_ON_NAMES } from "../../tickets/history.ts";
import type { Hours } from "../../tickets/hours.ts";
import { formatTime } from "../../tickets/hours.ts";
import { isCalled } from "../../tickets/recipients.ts";
import { lockOpenTicket, lockTicket } from "../../tickets/store.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { titleOf } from "../../tickets/ticket.ts";
import type { TicketEditAction } from "./command.ts";
import { priorityMeant } from "./ticket-forms.ts";
import { readFutureTime } from "./times.ts";

export interface TicketEditOptions {
  tickets: Pick<TicketCommands, "handling" | "merge">;
  hours: Hours;
}

/** Commas, "and" and "#" part tags. The words of one are joined by hyphens. */
export function tagsIn(text: string): string[] {
  const tags = text
    .replace(/["“”]/g, "")
    .split(/,| and | & |(?<!\S)#/i)
    .map((tag) => tag.trim())
    .filter(Boolean);
  if (tags.length > 0 && tags.every((tag) => wordCount(tag) <= 3)) return tags;
  throw new Refused("Give tags of up to three words, with commas between them. I've changed nothing.");
}

/** "Waiting on Dana" is the customer's turn if Dana raised the ticket. */
function turnOf({ participants }: TicketState, who: string): WaitingOn {
  const typed = who.replace(/^@/, "").toLowerCase();
  return participants.some(({ person }) => isCalled(person, typed)) ? "customer" : "third_party";
}

function snoozeUntil(snoozedUntil: Date): Pick<TicketEdit, "snoozedUntil"> {
  if (snoozedUntil.getTime() - Date.now() <= 366 * DAY_MS) return { snoozedUntil };
  throw new Refused("A snooze can last a year at most, so I've done nothing.");
}

function stateAfter(action: TicketEditAction, ticket: TicketState, hours: Hours): string {
  const { owner, priority, tags, waitingOn, snoozedUntil } = ticket;
  switch (action.name) {
    case "assign_to":
    case "unassign":
      return `is assigned to ${owner?.name ?? "nobody"}.`;
    case "priority":
      return `has ${priority} priority.`;
    case "tag":
    case "untag":
      return tags.length > 0 ? `is tagged ${tags.join(", ")}.` : "has no tags.";
    default:
      return snoozedUntil
        ? `is snoozed until ${formatTime(hours, snoozedUntil)}. Its deadlines still run.`
        : `is ${WAITING_ON_NAMES[waitingOn]}.`;
  }
}

/** The commands that change a ticket's fields. Each answers with the ticket as it then is. A refusal is thrown. */
export class TicketEdits {
  private readonly options: TicketEditOptions;

  constructor(options: TicketEditOptions) {
    this.options = options;
  }

  /** Where customers can read, the answer says nothing of the ticket or of colleagues. */
  async run(tx: Transaction, actor: Actor, ticketId: number, action: TicketEditAction): Promise<Outcome> {
    const audience = actor.chat?.audience.kind ?? "private";
    if (audience === "private" || audience === "staff") return this.apply(tx, actor, ticketId, action);
    await this.apply(tx, actor, ticketId, action).catch((error) => {
      throw error instanceof Refused
        ? new Refused("I've changed nothing. Say it in a direct message, and I'll tell you why.")
        : error;
    });
    return { text: "Done." };
  }

  private async apply(
    tx: Transaction,
    actor: Actor,
    ticketId: number,
    action: TicketEditAction,
  ): Promise<Outcome> {
    const { tickets, hours } = this.options;
    const title = titleOf({ id: ticketId });
    const person = requireStaffMember(actor);
    if (action.name === "note") {
      const { text, uploadIds: ids = [] } = action;
      if (!text && ids.length === 0) throw new Refused("That note is empty, so I've added nothing.");
      const files = await takeUploads(tx, { uploader: person.id, ids, ticketId, isNote: true });
      const fileIds = files.map(({ id }) => id);
      const words = text || ONLY_A_FILE;
      await tickets.handling.comment(tx, actor, { ticketId, words, isInternal: true, fileIds });
      return { text: `I've added your note to ticket #${ticketId}. Only staff can read it.`, quiet: true };
    }
    if (action.name === "merge") {
      await tickets.merge(tx, actor, { ticketId, intoId: action.intoId });
      return {
        text: `${title} is merged into #${action.intoId}, which has its askers now. They were told nothing.`,
      };
    }
    const ticket = await tickets.handling.edit(tx, actor, {
      ticketId,
      ...(await this.editOf(tx, person, ticketId, action)),
    });
    const isAway =
      action.name === "assign_to" && ticket.owner && (await awayAmong(tx, [ticket.owner.id])).length > 0;
    // Where the bot has had to interpret the words, it says what it made of them, also under the card.
    const isAsTyped = action.name === "waiting" || action.name === "snooze";
    return {
      text: `${title} ${stateAfter(action, ticket, hours)}${isAway ? " They are away." : ""}`,
      quiet: isAsTyped && !isAway,
    };
  }

  private async editOf(
    tx: Transaction,
    person: Person,
    ticketId: number,
    action: Exclude<TicketEditAction, { name: "note" | "merge" }>,
  ): Promise<Omit<TicketEdit, "ticketId">> {
    switch (action.name) {
      case "assign_to":
        await lockOpenTicket(tx, ticketId);
        return { assignee: await colleagueNamed(tx, action.who, action.mentions ?? [], person) };
      case "unassign":
        await lockOpenTicket(tx, ticketId);
        return { assignee: null };
      case "priority": {
        const priority = priorityMeant(action.priority);
        if (!priority) throw new Refused("A priority is low, medium or high, so I've changed nothing.");
        return { priority };
      }
      case "tag":
        return { addTags: tagsIn(action.tags) };
      case "untag":
        return { removeTags: tagsIn(action.tags) };
      case "waiting":
        return { waitingOn: action.waitingOn };
      case "waiting_for":
        return { waitingOn: turnOf(await lockTicket(tx, ticketId), action.who) };
      case "unsnooze":
        return (await lockOpenTicket(tx, ticketId)).snoozedUntil ? { waitingOn: "us" } : {};
      case "snooze":
        return snoozeUntil(new Date(Date.now() + action.forMs));
      case "snooze_until":
        return snoozeUntil(readFutureTime(action.until, this.options.hours, new Date()));
    }
  }
}
