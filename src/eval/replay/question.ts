import type { Place } from "../../domain/message.ts";
import type { Caller } from "../../domain/people.ts";

/** What the bot is kept from seeing while it answers a question. */
export interface Moment {
  /** Tickets and messages from this time on. */
  at: Date;
  ticketIds: number[];
  /** Tickets that say exactly this. */
  words?: string;
  conversationId?: string;
}

export interface Question {
  /** Null where there is none. */
  origin: {
    ticket: number | null;
    externalId: string | null;
    conversation: string | null;
    line: number | null;
  };
  /** Null for a question from a file. */
  askedAt: Date | null;
  text: string;
  caller: Caller;
  place: Place;
  hidden: Moment;
  staffReply: string | null;
  botThen: string | null;
}

export const NO_ORIGIN: Question["origin"] = {
  ticket: null,
  externalId: null,
  conversation: null,
  line: null,
};

/** For a question that was not asked in a chat, and whose answer only its asker would read. */
export const PRIVATE_PLACE: Place = { platform: "replay", channel: "replay", kind: "direct", thread: null };
