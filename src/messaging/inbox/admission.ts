import type { IncomingMessage, Place } from "../../domain/message.ts";
import type { Transaction } from "../../infra/postgres/database.ts";

/** A message that belongs to a conversation. */
export interface Admitted {
  conversationId: string;
  /** Where the answer goes. */
  place: Place;
  addressee: IncomingMessage["addressee"];
  /** It only announces a request, as "hi" does. */
  isLeadIn: boolean;
  /** A press, a command or a request for a person. It must not wait behind messages that a model is answering. */
  isQuick: boolean;
  /** It is kept only to be watched. The bot says nothing to it. */
  isOverheard?: boolean;
  /** A top-level message that goes to the thread of its writer's last one. */
  isFragment?: boolean;
  /** A listed workflow's form. */
  isForm?: boolean;
  /** Set when it must not wait for a turn. `run` shares the transaction that stores it, and the bot says nothing. */
  settled?: { reason: string; run(tx: Transaction): Promise<void> };
}

/** A message of which only who wrote where and when is kept. */
export interface Unread {
  silentBecause: string;
  /** It runs in the transaction that records the message, just before that. */
  first?(tx: Transaction): Promise<void>;
}

export type Admission = Admitted | Unread;
