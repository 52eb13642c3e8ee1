import type { Address } from "./people.ts";

export const MAX_MESSAGE_LENGTH = 40_000;

/** Where something was said, and so where its answer goes. */
export interface Place {
  platform: string;
  channel: string;
  /** A direct or group chat is one conversation; a channel has one for each thread. */
  kind: "direct" | "group" | "channel";
  thread: string | null;
}

export const ACTIONS = ["confirm", "cancel"] as const;

/** A press on one of our buttons. */
export interface Press {
  action: (typeof ACTIONS)[number];
  /** Of the row that the button acts on. */
  id: string;
}

export interface Content {
  text: string;
  /** The names of attached files. */
  files?: string[];
  press?: Press;
  /** The text was over the limit, and only its start was kept. */
  tooLong?: boolean;
}

/** What an adapter hands to the inbox. */
export interface IncomingMessage {
  /** The same for every copy that the platform delivers of one message. */
  key: string;
  sender: Address;
  place: Place;
  content: Content;
  sentAt: Date;
  /** Who it is for: the bot (a mention, a direct message, a press), a named colleague, or nobody named. */
  addressee: "bot" | "colleague" | "anyone";
  /** A top-level message in a channel. */
  startsThread: boolean;
}

export function conversationKey(place: Place): string {
  const chat = `${place.platform}:${place.channel}`;
  return place.kind === "channel" ? `${chat}/${place.thread}` : chat;
}
