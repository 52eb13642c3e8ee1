import type { Person } from "../domain/people.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import type { Actor } from "../tickets/actor.ts";
import { lockOpening, type Opened, type RequestCommands } from "../tickets/requests.ts";
import { lockTicketsOfTurn } from "../tickets/store.ts";
import { isTracked, type TicketState, takesPart } from "../tickets/ticket.ts";
import type { WatchReading } from "./watching/store.ts";

export interface Filing extends WatchReading {
  words: string;
  wasUnanswered?: boolean;
  /** A ticket that its writer has there already. */
  addTo?: TicketState | undefined;
}

/** Puts words on a ticket with no talk about them, and calls the leads if their reading gives a reason. */
export async function putOnTicket(
  tx: Transaction,
  requests: RequestCommands,
  actor: Actor,
  { words, topic, priority, intents, reason, wasUnanswered = false, addTo }: Filing,
): Promise<Opened> {
  const customerId = actor.person?.customerId ?? null;
  const report = { customerId, issue: words, priority, topic, track: reason === null, wasUnanswered };
  const opened = addTo
    ? {
        ticket: await requests.hear(tx, actor, { ticketId: addTo.id, words, expectsAnswer: true }),
        isMerged: true,
      }
    : await requests.open(tx, actor, report);
  const ticketId = opened.ticket.id;
  if (reason)
    await requests.escalate(tx, actor, { ticketId, reason, words, priority, intents, areWordsShown: true });
  return opened;
}

/** The writer's latest ticket with a card in this conversation. It takes the locks for opening one too. */
export async function lockOwnTicket(
  tx: Transaction,
  person: Person,
  conversationId: string,
): Promise<TicketState | undefined> {
  await lockOpening(tx, person.customerId, person);
  const open = await lockTicketsOfTurn(tx, conversationId);
  return open.findLast((ticket) => isTracked(ticket) && takesPart(ticket, person));
}
