import type { Address, Person } from "./people.ts";
import { address, splitAddress } from "./people.ts";

export const MAX_MESSAGE_LENGTH = 40_000;

/** Where something was said, and so where its answer goes. */
export interface Place {
  platform: string;
  channel: string;
  /** A direct or group chat is one conversation; a channel has one for each thread. */
  kind: "direct" | "group" | "channel";
  thread: string | null;
  /** Whether the channel is shared with another organisation, where that is known. */
  isShared?: boolean;
}

/** The first five answer the bot's own questions. The rest are the desk's. */
export const ACTIONS = [
  "confirm",
  "cancel",
  "choose_1",
  "choose_2",
  "choose_3",
  "claim",
  "reply",
  "resolve",
  "hand_back",
  "link_customer",
  "assign_to",
  "priority",
  "snooze",
  "tag",
  "note",
  "dismiss",
  "link_channel",
  "leave_channel",
  "reopen",
  "rate_good",
  "rate_bad",
  "approve",
  "decline",
  "send_draft",
  "edit_draft",
  "discard_draft",
  "grant_topic",
  "withdraw_topic",
  "save_draft",
  "answer_gap",
  "edit_question",
  "edit_answer",
  "publish_answer",
  "discard_answer",
  "remember",
  "forget",
  "open_incident",
  "dismiss_incident",
  "send_broadcast",
  "discard_broadcast",
  "draft_issue",
  "link_issue",
  "file_issue",
  "edit_issue",
  "discard_issue",
  "tell_of_issue",
  // On no button. A lead's decision wakes the procedure that waits for it with this.
  "resume",
] as const;

export type Action = (typeof ACTIONS)[number];

/** A press on one of our buttons. What was typed into its form is the message's text. */
export interface Press {
  action: Action;
  /** Of the row that the button acts on. */
  id: string;
}

export function isSamePress(a: Press, b: Press): boolean {
  return a.action === b.action && a.id === b.id;
}

/** A file as it arrives: where to fetch it, not yet its bytes. */
export interface Attachment {
  name: string;
  mimeType?: string | undefined;
  /** For the adapter that received it. */
  url?: string | undefined;
  /** In place of `url`, for a file that a browser has uploaded. */
  uploadId?: string;
}

export interface StoredFile {
  /** Once it is in the database. */
  id?: string;
  name: string;
  mimeType: string;
  bytes: Buffer;
}

/** The app or workflow that posted a message, for a person or for itself. */
export interface SendingApp {
  name: string;
  /** The first is the message's sender when no person can be. */
  ids: Address[];
  /** Set when it is stored, for a workflow that the policy lists. */
  isForm?: boolean;
  /** Set when it is stored, if so many have come that an answer may only set off the next. */
  isFlood?: boolean;
}

export interface Content {
  /** Plain words. See quotes.ts for the lines that are not the writer's own. */
  text: string;
  /** The same with its formatting, if it has any. Only a reply to a ticket is sent on with that. */
  markdown?: string;
  app?: SendingApp;
  files?: Attachment[];
  press?: Press;
  /** Its press was on the platform's own like or dislike, which anyone can press, and more than once. */
  isFeedback?: boolean;
  /** The people whom it mentions, other than the bot. */
  mentions?: Address[];
  /** The text was over the limit, and only its start was kept. */
  tooLong?: boolean;
  /** Its press was on the sender's home page, and its place is their direct chat. */
  isFromHome?: boolean;
  mark?: Mark;
  raised?: Raised;
}

/** A message that is already on a platform. */
export interface MarkedMessage {
  platform: string;
  channel: string;
  /** The platform's own. */
  id: string;
  /** As in the inbox. */
  key: string;
}

/** A message as it came with a mark, which may be from a place that the bot cannot read. */
export interface MessageCopy {
  thread: string | null;
  content: Content;
}

/** A shortcut or an emoji that someone has used on a message. It has no words, and its place is its sender's own address. */
export interface Mark {
  does: "open_ticket" | "claim" | "resolve";
  by: "shortcut" | "emoji";
  message: MarkedMessage;
  /** Of the message. It may be a bot, and is null when the platform names nobody. */
  author: Address | null;
  copy?: MessageCopy;
}

/** On the copy of a marked message that is to become its sender's ticket. */
export interface Raised {
  messageKey: string;
  /** Who marked it. */
  by: Address;
  /** The bot cannot post where it was written, so its place is the sender's direct chat. */
  isElsewhere: boolean;
}

/** The message as someone should read it later. */
export function requestText({ text, files = [] }: Content): string {
  return [text, files.length > 0 && `[Attached in chat: ${files.map(({ name }) => name).join(", ")}]`]
    .filter(Boolean)
    .join("\n");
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
  /** For a sender whom anyone can make up. Those with the same value share one turn when posts must wait. */
  network?: string;
}

export function conversationKey(place: Place): string {
  const chat = `${place.platform}:${place.channel}`;
  return place.kind === "channel" ? `${chat}/${place.thread}` : chat;
}

export function channelOf({ platform, channel }: Place): Address {
  return address(platform, channel);
}

/** By a mention, or by their first name. */
export function namesPerson(
  { text, mentions = [] }: Content,
  { id, name }: Pick<Person, "id" | "name">,
): boolean {
  const words = text.toLowerCase().split(/[\s,.:!?@]+/);
  const names = [splitAddress(id).id, name.split(" ")[0] ?? ""];
  return mentions.includes(id) || names.some((one) => words.includes(one.toLowerCase()));
}
