import type { IncomingMessage, Place } from "../../domain/message.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import { SECOND_MS } from "../../infra/time.ts";

/** For a question to a platform as its event arrives. It is inside the time allowed for an acknowledgement. */
export const LOOK_UP_LIMIT_MS = 2 * SECOND_MS;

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
  /** Its turn does not begin before this time has passed. */
  waitMs?: number;
  /** For an app's message, which is stored with what has been found out about it. */
  storedAs?: Pick<IncomingMessage, "sender" | "content">;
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
