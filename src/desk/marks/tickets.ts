import type { MarkedMessage } from "../../domain/message.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { conversationAt } from "../../messaging/conversations.ts";
import { storedMessage } from "../../messaging/inbox/marked.ts";
import { type Part, ticketsRaisedBy } from "../../tickets/by-message.ts";
import { readTicket } from "../../tickets/store.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { isResolved } from "../../tickets/ticket.ts";
import { ticketOfCard } from "../cards/store.ts";

// Which tickets a marked message stands for.

/** The inbox key of the request that is made of a message. There is one, however often the message is marked. */
export function raisedKey(messageKey: string): string {
  return `${messageKey}:ticket`;
}

async function ticketsOfKey(sql: Sql, key: string, part: Part): Promise<TicketState[]> {
  const stored = await storedMessage(sql, key);
  if (!stored) return [];
  // A thread's first message is in no conversation if the bot was called only further down.
  const later = stored.startsThread && !stored.conversationId && (await conversationAt(sql, stored.place));
  return ticketsRaisedBy(sql, later ? { ...stored, conversationId: later.id } : stored, part);
}

/** Those that the message raised, by itself or because it was marked. */
export async function ticketsOfMessage(
  sql: Sql,
  messageKey: string,
  part: Part = "reported",
): Promise<TicketState[]> {
  const [ofMark, own] = await Promise.all([
    ticketsOfKey(sql, raisedKey(messageKey), part),
    ticketsOfKey(sql, messageKey, part),
  ]);
  return ofMark.length > 0 ? ofMark : own;
}

/** The unresolved ticket whose card it is, or those that it opened. A tick on a later message often means only "noted". */
export async function openTicketsOf(sql: Sql, message: MarkedMessage): Promise<TicketState[]> {
  const { platform, channel, id, key } = message;
  const cardsTicket = await ticketOfCard(sql, { platform, channel, kind: "channel", thread: id });
  const tickets =
    cardsTicket === null ? await ticketsOfMessage(sql, key, "opened") : [await readTicket(sql, cardsTicket)];
  return tickets.filter((ticket): ticket is TicketState => ticket !== null && !isResolved(ticket));
}
