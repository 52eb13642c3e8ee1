import { z } from "zod";
import type { IncomingMessage, SendingApp } from "../../src/domain/message.ts";
import { address } from "../../src/domain/people.ts";
import { truncate } from "../../src/domain/text.ts";
import { optional } from "../common/payloads.ts";
import { type ChannelEvent, decodeChannelEvent } from "./channel-events.ts";
import { id, messageKey, placeOf, SYSTEM_USERS } from "./ids.ts";
import { decodeInteraction, type Interaction } from "./interactions.ts";
import { readAddressed, readMessage } from "./reading/message.ts";
import { SLACK } from "./settings.ts";

/** Other subtypes are notices, such as a member joining. */
const WRITTEN = [undefined, "file_share", "thread_broadcast", "me_message", "bot_message"];

/** Loose, because what it shows is for `readMessage`. */
const messageFields = z.looseObject({
  user: optional(id),
  bot_id: optional(id),
  app_id: optional(id),
  workflow_id: optional(id),
  username: optional(z.string()),
  bot_profile: optional(z.object({ name: optional(z.string()) })),
  ts: id,
  thread_ts: optional(id),
  text: optional(z.string()),
});

const messageEvent = messageFields.extend({
  type: z.enum(["message", "app_mention"]),
  subtype: optional(z.string()),
  channel: id,
  channel_type: optional(z.string()),
  message: optional(messageFields),
  deleted_ts: optional(id),
});

const envelope = z.object({
  type: z.literal("event_callback"),
  api_app_id: optional(z.string()),
  authorizations: optional(z.array(z.object({ user_id: optional(id), is_bot: optional(z.boolean()) }))),
  is_ext_shared_channel: optional(z.boolean()),
  event: z.unknown(),
});

type Envelope = z.infer<typeof envelope>;
type MessageEvent = z.infer<typeof messageEvent>;

export type SlackEvent =
  | Interaction
  | ChannelEvent
  | { kind: "message"; message: IncomingMessage }
  | { kind: "edit"; key: string; text: string; markdown: string | undefined }
  | { kind: "delete"; key: string };

function botUsersOf({ authorizations = [] }: Envelope, botUser: string | undefined): string[] {
  const authorised = authorizations.map(({ is_bot, user_id }) => (is_bot ? user_id : undefined));
  return [botUser, ...authorised].flatMap((user) => user ?? []);
}

/** The user whose message it may be. Whether one that comes with a `bot_id` is a person, only their profile tells. */
function writerOf({ user, subtype, workflow_id }: MessageEvent): string | undefined {
  return subtype === "bot_message" || workflow_id ? undefined : user;
}

function appOf({ workflow_id, bot_id, app_id, username, bot_profile }: MessageEvent): SendingApp | null {
  if (!bot_id && !workflow_id) return null;
  return {
    name: truncate(username || bot_profile?.name || "Unnamed app", 80),
    // The most lasting first: a workflow's `bot_id` can change.
    ids: [workflow_id, bot_id, app_id].flatMap((one) => (one ? address(SLACK, one) : [])),
  };
}

function decodeWritten(event: MessageEvent, payload: Envelope, botUsers: string[]): IncomingMessage | null {
  const { channel, ts, user = "" } = event;
  const { api_app_id: ownApp, is_ext_shared_channel: isShared } = payload;
  const [writer, app] = [writerOf(event), appOf(event)];
  const sender = writer ? address(SLACK, writer) : app?.ids[0];
  const isOurs = botUsers.includes(user) || (!writer && ownApp !== undefined && event.app_id === ownApp);
  if (!sender || isOurs || SYSTEM_USERS.includes(writer ?? "")) return null;

  const place = placeOf(channel, event.channel_type, event.thread_ts, ts);
  const { content, botMention, startsWithColleague } = readAddressed(event, botUsers);
  // Either copy of a mention is enough. Slack also reports one that is only quoted.
  const isMentioned = botMention === "own" || (botMention === null && event.type === "app_mention");
  const unlessForBot = startsWithColleague ? "colleague" : "anyone";
  const sentAt = new Date(Number(ts) * 1000);
  return {
    key: messageKey(channel, ts),
    sender,
    place: isShared === undefined || place.kind === "direct" ? place : { ...place, isShared },
    content: app ? { ...content, app } : content,
    sentAt: Number.isNaN(sentAt.getTime()) ? new Date() : sentAt,
    addressee: isMentioned || place.kind === "direct" ? "bot" : unlessForBot,
    startsThread: place.kind === "channel" && place.thread === ts,
  };
}

function decodeMessage(payload: Envelope, botUsers: string[]): SlackEvent | null {
  const event = messageEvent.safeParse(payload.event).data;
  if (!event) return null;
  const { channel, subtype, deleted_ts, message: changed } = event;
  if (subtype === "message_deleted" && deleted_ts)
    return { kind: "delete", key: messageKey(channel, deleted_ts) };
  if (subtype === "message_changed" && changed?.edited && !botUsers.includes(changed.user ?? "")) {
    const { text, markdown } = readMessage(changed, botUsers);
    return { kind: "edit", key: messageKey(channel, changed.ts), text, markdown };
  }
  const message = WRITTEN.includes(subtype) ? decodeWritten(event, payload, botUsers) : null;
  return message && { kind: "message", message };
}

/** Null for whatever is not someone else's message, a change to one or to a channel, or a use of our buttons. */
export function decodeEvent(payload: unknown, botUser: string | undefined): SlackEvent | null {
  const wrapped = envelope.safeParse(payload).data;
  const botUsers = wrapped ? botUsersOf(wrapped, botUser) : [];
  const event = wrapped && (decodeChannelEvent(wrapped.event, botUsers) ?? decodeMessage(wrapped, botUsers));
  return event ?? decodeInteraction(payload);
}
