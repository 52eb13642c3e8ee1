import type { Understanding } from "../domain/acts.ts";
import type { Press } from "../domain/message.ts";
import type { Outcome } from "../domain/outcome.ts";
import type { Button, Reply } from "../domain/reply.ts";
import type { TurnMessage } from "../domain/turn.ts";
import type { Sql, TransactionStep } from "../infra/postgres/database.ts";
import type { DeliveryRef } from "../tickets/replies.ts";
import type { TicketState } from "../tickets/ticket.ts";

// Incidents and trackers lie above the desk, which is handed their parts.

/** Commands and buttons that the desk itself does not know. */
export interface StaffCommands {
  /** Whether the words are a command as the manual writes it. Among staff, that needs no mention. */
  isCommand(text: string): boolean;
  /** Null for a message that is about something else. */
  stepFor(message: TurnMessage, isAddressed: boolean): Promise<TransactionStep<Outcome> | null>;
}

/** The whole text that a button's form starts with. Null for another's button. */
export type FormSource = (sql: Sql, press: Press) => Promise<string | null>;

export interface CardAddition {
  /** One with an empty value is left out. */
  fields: [label: string, value: string][];
  links?: { label: string; url: string }[];
  buttons?: Button[];
  /** A reply that waits for staff to send it. */
  draft?: string | undefined;
}

export type CardSource = (sql: Sql, ticket: TicketState) => Promise<CardAddition>;

/** What a customer is told of a problem that is known already. */
export interface KnownAnswer {
  ticket: TicketState;
  reply: Reply;
  /** Set when the reply holds a lead's words, and so counts as a response. */
  deliveryRef: DeliveryRef | null;
}

export interface CustomersWords {
  understanding: Understanding;
  /** The writer's open ticket in this conversation, if their words can be about no other. */
  ticketInHand: number | null;
  /** The words are about an open ticket here, whoever's it is. */
  hasTicket: boolean;
}

/** The step that puts a message on a ticket of a known problem. Null when it is about anything else. */
export type FindKnownProblem = (
  message: TurnMessage,
  words: CustomersWords,
) => Promise<TransactionStep<KnownAnswer> | null>;
