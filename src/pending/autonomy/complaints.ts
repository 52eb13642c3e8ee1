import type { TurnMessage } from "../../domain/turn.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import { HOUR_MS } from "../../infra/time.ts";
import { findEvent, type TicketSubscriber } from "../../tickets/events.ts";
import { conversationsOf } from "../../tickets/ticket.ts";
import { turnThatAsked } from "../asking-turn.ts";
import { answersInPeriod, answersOfTurn, lastTurnWithPage } from "./answers.ts";
import type { Autonomy } from "./autonomy.ts";

// Finds the answers that a complaint is about.

/** A direct chat is one long conversation, in which older answers were about other things. */
const BEFORE_TICKET_MS = HOUR_MS;

/** A button is under its own answer. Words are about the last help page that the asker was given there, within a day. */
export async function noteUnhelpful(
  tx: Transaction,
  autonomy: Autonomy,
  message: TurnMessage,
): Promise<void> {
  const { content, conversationId, caller } = message;
  const turnId = content.press
    ? await turnThatAsked(tx, content.press.id)
    : await lastTurnWithPage(tx, conversationId, caller.person.id);
  if (turnId) await autonomy.afterComplaint(tx, await answersOfTurn(tx, turnId), "disliked");
}

/** A bad rating counts against what the bot told that person, from just before the ticket until it was resolved. */
export function badRatingSubscriber(autonomy: Autonomy): TicketSubscriber {
  return async (tx, update) => {
    const { actor, ticket } = update;
    if (findEvent(update, "rated")?.rating !== "bad" || !actor.person) return;
    const now = new Date();
    const from = new Date((ticket.firstClocksStartedAt ?? now).getTime() - BEFORE_TICKET_MS);
    const answers = await answersInPeriod(
      tx,
      actor.person.id,
      conversationsOf(ticket),
      from,
      ticket.resolvedAt ?? now,
    );
    await autonomy.afterComplaint(tx, answers, "disliked");
  };
}
