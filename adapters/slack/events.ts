import { z } from "zod";
import type { IncomingMessage, Place } from "../../src/domain/message.ts";
import { address } from "../../src/domain/people.ts";
import { optional } from "../common/payloads.ts";
import { decodeText } from "./mrkdwn.ts";
import { ACTION_PREFIX } from "./render.ts";
import { SLACK } from "./settings.ts";

/** Other subtypes are notices, such as a member joining. */
const WRITTEN_BY_A_PERSON = [undefined, "file_share", "thread_broadcast", "me_message"];
const SYSTEM_USERS = ["USLACK", "USLACKBOT"];

const id = z.string().regex(/^[\w.-]{1,100}$/);

const messageFields = z.object({
  user: optional(id),
  bot_id: optional(z.string()),
  ts: id,
  thread_ts: optional(id),
  text: optional(z.string()),
  edited: z.unknown().optional(),
  files: optional(z.array(z.object({ name: optional(z.string()) }))),
});

const messageEvent = z.object({
  type: z.literal("event_callback"),
  authorizations: optional(z.array(z.object({ user_id: optional(id), is_bot: optional(z.boolean()) }))),
  event: messageFields.extend({
    type: z.enum(["message", "app_mention"]),
    subtype: optional(z.string()),
    channel: id,
    channel_type: optional(z.string()),
    message: optional(messageFields),
    deleted_ts: optional(id),
  }),
});

const buttonPress = z.object({
  type: z.literal("block_actions"),
  user: z.object({ id }),
  channel: z.object({ id, name: optional(z.string()) }),
  container: optional(z.object({ message_ts: optional(id), thread_ts: optional(id) })),
  message: optional(z.object({ ts: optional(id), thread_ts: optional(id) })),
  trigger_id: optional(z.string()),
  actions: z.array(
    z.object({
      action_id: z.enum([`${ACTION_PREFIX}confirm`, `${ACTION_PREFIX}cancel`]),
      value: id,
      action_ts: optional(id),
    }),
  ),
});

export type SlackEvent =
  | { kind: "message"; message: IncomingMessage }
  | { kind: "edit"; key: string; text: string }
  | { kind: "delete"; key: string };

/** Not the event id or the team: a mention comes as two events, and a shared channel's under two teams. */
function messageKey(channel: string, ts: string): string {
  return `${SLACK}:${channel}:${ts}`;
}

function placeOf(
  channel: string,
  channelType: string | undefined,
  thread: string | undefined,
  ts: string | undefined,
): Place {
  // A mention event has no channel type, but the id of a direct chat starts with D.
  const kind =
    channelType === "im" || channel.startsWith("D") ? "direct" : channelType === "mpim" ? "group" : "channel";
  return { platform: SLACK, channel, kind, thread: thread ?? (kind === "channel" ? (ts ?? null) : null) };
}

function decodeMessage(
  { event, authorizations = [] }: z.infer<typeof messageEvent>,
  botUser: string | undefined,
): SlackEvent | null {
  const botUsers = [
    botUser,
    ...authorizations.map(({ is_bot, user_id }) => (is_bot ? user_id : undefined)),
  ].flatMap((user) => user ?? []);
  const { channel, subtype, user, ts, thread_ts, text = "", files = [] } = event;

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
  const sentAt = new Date(Number(ts) * 1000);
  return {
    kind: "message",
    message: {
      key: messageKey(channel, ts),
      sender: address(SLACK, user),
      place,
      content: {
        text: decodeText(text, botUsers),
        ...(files.length > 0 && { files: files.map(({ name }) => name ?? "a file") }),
      },
      sentAt: Number.isNaN(sentAt.getTime()) ? new Date() : sentAt,
      addressee,
      startsThread: place.kind === "channel" && place.thread === ts,
    },
  };
}

function decodePress({
  user,
  channel,
  container,
  message,
  trigger_id,
  actions: [action],
}: z.infer<typeof buttonPress>): SlackEvent | null {
  if (!action) return null;
  const channelType = channel.name?.startsWith("mpdm-") ? "mpim" : undefined;
  const place = placeOf(
    channel.id,
    channelType,
    container?.thread_ts ?? message?.thread_ts,
    container?.message_ts ?? message?.ts,
  );
  const press = {
    action: action.action_id.endsWith("confirm") ? "confirm" : "cancel",
    id: action.value,
  } as const;
  return {
    kind: "message",
    message: {
      key: messageKey(
        channel.id,
        `press:${user.id}:${action.action_id}:${action.value}:${action.action_ts ?? trigger_id}`,
      ),
      sender: address(SLACK, user.id),
      place,
      content: { text: "", press },
      sentAt: new Date(),
      addressee: "bot",
      startsThread: false,
    },
  };
}

/** Null for whatever is not a person's message, a change to one, or a press on one of our buttons. */
export function decodeEvent(payload: unknown, botUser: string | undefined): SlackEvent | null {
  const message = messageEvent.safeParse(payload);
  if (message.success) return decodeMessage(message.data, botUser);
  const press = buttonPress.safeParse(payload);
  return press.success ? decodePress(press.data) : null;
}
