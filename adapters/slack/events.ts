import { z } from "zod";
import type { ChannelChange } from "../../src/domain/channel-change.ts";
import type { IncomingMessage } from "../../src/domain/message.ts";
import type { Address } from "../../src/domain/people.ts";
import { address } from "../../src/domain/people.ts";
import { optional } from "../common/payloads.ts";
import { id, messageKey, placeOf } from "./ids.ts";
import { decodeInteraction, type Interaction } from "./interactions.ts";
import { decodeText } from "./mrkdwn.ts";
import { SLACK } from "./settings.ts";

/** Other subtypes are notices, such as a member joining. */
const WRITTEN_BY_A_PERSON = [undefined, "file_share", "thread_broadcast", "me_message"];
const SYSTEM_USERS = ["USLACK", "USLACKBOT"];

const messageFields = z.object({
  user: optional(id),
  bot_id: optional(z.string()),
  ts: id,
  thread_ts: optional(id),
  text: optional(z.string()),
  edited: z.unknown().optional(),
  files: optional(
    z.array(
      z.object({
        id: optional(id),
        name: optional(z.string()),
        mimetype: optional(z.string()),
        url_private: optional(z.string()),
      }),
    ),
  ),
});

const envelope = z.object({
  type: z.literal("event_callback"),
  authorizations: optional(z.array(z.object({ user_id: optional(id), is_bot: optional(z.boolean()) }))),
  is_ext_shared_channel: optional(z.boolean()),
});

const joinEvent = envelope.extend({
  event: z.object({ type: z.literal("member_joined_channel"), user: id, channel: id }),
});

const messageEvent = envelope.extend({
  event: messageFields.extend({
    type: z.enum(["message", "app_mention"]),
    subtype: optional(z.string()),
    channel: id,
    channel_type: optional(z.string()),
    message: optional(messageFields),
    deleted_ts: optional(id),
  }),
});

export type SlackEvent =
  | Interaction
  | { kind: "message"; message: IncomingMessage }
  | { kind: "edit"; key: string; text: string }
  | { kind: "delete"; key: string }
  | { kind: "joined"; channel: string }
  | { kind: "channel"; channel: string; change: ChannelChange };

function botUsersOf(
  { authorizations = [] }: z.infer<typeof envelope>,
  botUser: string | undefined,
): string[] {
  const authorised = authorizations.map(({ is_bot, user_id }) => (is_bot ? user_id : undefined));
  return [botUser, ...authorised].flatMap((user) => user ?? []);
}

function mentionsIn(text: string, botUsers: string[]): Address[] {
  const users = new Set([...text.matchAll(/<@([\w.-]{1,100})[>|]/g)].map(([, user = ""]) => user));
  return [...users].filter((user) => !botUsers.includes(user)).map((user) => address(SLACK, user));
}

function decodeMessage(
  payload: z.infer<typeof messageEvent>,
  botUser: string | undefined,
): SlackEvent | null {
  const { event, is_ext_shared_channel: isShared } = payload;
  const botUsers = botUsersOf(payload, botUser);
  const { channel, subtype, user, ts, thread_ts, text = "", files = [] } = event;

  // An app that is not told of members who join still gets this notice.
  if (subtype === "channel_join" && user && botUsers.includes(user)) return { kind: "joined", channel };
  if (subtype === "message_deleted" && event.deleted_ts)
    return { kind: "delete", key: messageKey(channel, event.deleted_ts) };
  if (subtype === "message_changed" && event.message?.edited && !event.message.bot_id) {
    return {
      kind: "edit",
      key: messageKey(channel, event.message.ts),
      text: decodeText(event.message.text ?? "", botUsers),
    };
  }
  if (
    !user ||
    event.bot_id ||
    [...botUsers, ...SYSTEM_USERS].includes(user) ||
    !WRITTEN_BY_A_PERSON.includes(subtype)
  )
    return null;

  const place = placeOf(channel, event.channel_type, thread_ts, ts);
  // Read from the text, so that either copy of a mention is enough.
  const mentioned =
    event.type === "app_mention" ||
    botUsers.some((bot) => text.includes(`<@${bot}>`) || text.includes(`<@${bot}|`));
  const addressee =
    mentioned || place.kind === "direct" ? "bot" : /^\s*(?:\w+,? )?<@/.test(text) ? "colleague" : "anyone";
  const mentions = mentionsIn(text, botUsers);
  const sentAt = new Date(Number(ts) * 1000);
  return {
    kind: "message",
    message: {
      key: messageKey(channel, ts),
      sender: address(SLACK, user),
      place: isShared === undefined || place.kind === "direct" ? place : { ...place, isShared },
      content: {
        text: decodeText(text, botUsers),
        ...(mentions.length > 0 && { mentions }),
        ...(files.length > 0 && {
          files: files.map((file) => ({
            name: file.name ?? "a file",
            mimeType: file.mimetype,
            url: file.url_private ?? file.id,
          })),
        }),
      },
      sentAt: Number.isNaN(sentAt.getTime()) ? new Date() : sentAt,
      addressee,
      startsThread: place.kind === "channel" && place.thread === ts,
    },
  };
}

/** Null for whatever is not a person's message, a change to one, a press on one of our buttons, or the bot's arrival. */
export function decodeEvent(payload: unknown, botUser: string | undefined): SlackEvent | null {
  const join = joinEvent.safeParse(payload).data;
  if (join)
    return botUsersOf(join, botUser).includes(join.event.user)
      ? { kind: "joined", channel: join.event.channel }
      : null;
  const message = messageEvent.safeParse(payload);
  return message.success ? decodeMessage(message.data, botUser) : decodeInteraction(payload);
}
