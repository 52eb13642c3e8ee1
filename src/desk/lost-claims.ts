import { isStaff } from "../domain/people.ts";
import type { TicketSubscriber, TicketUpdate } from "../tickets/events.ts";
import { findEvent } from "../tickets/events.ts";
import type { Owner } from "../tickets/ticket.ts";
import type { CardBoard } from "./cards/board.ts";
import { cardOf } from "./cards/store.ts";
import { tellInConsole } from "./console-news.ts";

/** Null when the ticket is still its holder's to answer. */
function whatWasDone(update: TicketUpdate, holder: Owner): string | null {
  const { actor, ticket } = update;
  const it = `ticket #${ticket.id}`;
  const resolved = findEvent(update, "resolved");
  if (resolved?.mergedInto) return `merged ${it} into #${resolved.mergedInto}`;
  if (resolved) return `${resolved.isDismissed ? "dismissed" : "resolved"} ${it}`;
  if (ticket.ownership === "handed_back") return `handed back ${it}`;
  if (!ticket.owner) return `unassigned ${it}`;
  if (ticket.owner.id === actor.person?.id) return `took over ${it}`;
  if (ticket.owner.id !== holder.id) return `assigned ${it} to ${ticket.owner.name}`;
  return ticket.ownership === "claimed" ? null : `ended your claim on ${it}`;
}

/** Tells whoever had claimed a ticket that a colleague has ended that: in the console, and under the card. */
export function lostClaimSubscriber(board: CardBoard): TicketSubscriber {
  return async (tx, update) => {
    const { actor, before, ticket } = update;
    const holder = before.ownership === "claimed" ? before.owner : null;
    if (!holder || !actor.person || !isStaff(actor.person) || actor.person.id === holder.id) return;
    const done = whatWasDone(update, holder);
    if (!done) return;

    const text = `${actor.person.name} ${done}`;
    await tellInConsole(tx, actor, { ticketId: ticket.id, to: holder.id, text });
    const people = board.reachable([holder.id]);
    const card = people.length > 0 ? await cardOf(tx, ticket.id) : null;
    if (card) await board.ping(tx, ticket, card, { people, text: `${text}.` });
  };
}
