import type { DeskContext, ResolvedTicket, TicketInHand } from "../../domain/acts.ts";
import { isStaff } from "../../domain/people.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { intentsOfTurns } from "../../messaging/conversations.ts";
import { recentWords } from "../../tickets/history.ts";
import { findTicket } from "../../tickets/records.ts";
import { lastResolvedFor } from "../../tickets/store.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { conversationsOf, isWithStaff, takesPart } from "../../tickets/ticket.ts";
import { ticketOfCard } from "../cards/store.ts";

// What the desk tells the reader of a message.

function inHand(
  { id, issue, topic, status, priority, escalation, respondBy }: TicketState,
  words: string,
): TicketInHand {
  return {
    id,
    issue,
    topic,
    status,
    priority,
    respondBy,
    isEscalated: escalation !== null,
    recentWords: words,
  };
}

async function justResolved(
  sql: Sql,
  { conversationId, caller: { person } }: TurnMessage,
  withinMs: number,
): Promise<ResolvedTicket | null> {
  const ticket = await lastResolvedFor(sql, conversationId, person.id);
  if (!ticket?.resolvedAt || Date.now() - ticket.resolvedAt.getTime() > withinMs) return null;
  if (!(await findTicket(sql, ticket.id, person))) return null;
  const isHere = conversationsOf(ticket).includes(conversationId);
  const own = ticket.participants.filter(
    (one) => one.person.id === person.id && one.conversationId === conversationId,
  );
  return {
    ...inHand(ticket, ""),
    isHere,
    isAbandoned: ticket.isAbandoned && isHere,
    awaitsRating: own.some(({ wasAskedToRate, hasRated }) => wasAskedToRate && !hasRated),
    intentsSince: await intentsOfTurns(sql, conversationId, person.id, ticket.resolvedAt),
  };
}

export async function deskContext(
  sql: Sql,
  message: TurnMessage,
  open: TicketState[],
  reopenWithinMs: number,
): Promise<DeskContext> {
  const { person } = message.caller;
  const fromStaff = isStaff(person);
  const own = open.filter((ticket) => takesPart(ticket, person));
  // Words that name no ticket are for the one that a person is discussing with them.
  const ordered = own.toSorted((a, b) => Number(isWithStaff(a)) - Number(isWithStaff(b)));
  return {
    fromStaff,
    tickets: await Promise.all(
      ordered.map(async (ticket) => inHand(ticket, await recentWords(sql, ticket.id))),
    ),
    resolved: fromStaff ? null : await justResolved(sql, message, reopenWithinMs),
    cardTicketId: fromStaff ? await ticketOfCard(sql, message.place) : null,
  };
}
