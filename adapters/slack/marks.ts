import { z } from "zod";
import type { IncomingMessage, Mark, MessageCopy } from "../../src/domain/message.ts";
import type { Address } from "../../src/domain/people.ts";
import { address } from "../../src/domain/people.ts";
import { storableContent } from "../../src/domain/surfaces.ts";
import { optional } from "../common/payloads.ts";
import { id, messageKey, SYSTEM_USERS } from "./ids.ts";
import { readMessage } from "./reading/message.ts";
import { SLACK, TICKET_SHORTCUT } from "./settings.ts";

// The message shortcut, and the reactions that mean something to us.

export const slackMessage = z.looseObject({ ts: id, thread_ts: optional(id), user: optional(id) });

const shortcut = z.object({
  type: z.literal("message_action"),
  callback_id: z.literal(TICKET_SHORTCUT),
  user: z.object({ id }),
  channel: z.object({ id }),
  action_ts: id,
  message: slackMessage,
});

const reaction = z.object({
  type: z.literal("event_callback"),
  authorizations: optional(z.array(z.object({ user_id: optional(id), is_bot: optional(z.boolean()) }))),
  event: z.object({
    type: z.literal("reaction_added"),
    user: id,
    reaction: z.string(),
    item_user: optional(z.string()),
    item: z.object({ type: z.literal("message"), channel: id, ts: id }),
    event_ts: id,
  }),
});

export type MarkMessage = IncomingMessage & { content: { mark: Mark } };

function authorOf(user: string | undefined): Address | null {
  return user && !SYSTEM_USERS.includes(user) ? address(SLACK, user) : null;
}

export function copyOf(message: z.infer<typeof slackMessage>, botUsers: string[]): MessageCopy {
  return { thread: message.thread_ts ?? null, content: storableContent(readMessage(message, botUsers)) };
}

/** `at` tells a redelivery from the same person's doing it again. */
function marking(
  user: string,
  { channel, ts, at }: { channel: string; ts: string; at: string },
  mark: Omit<Mark, "message">,
): MarkMessage {
  const key = messageKey(channel, ts);
  return {
    key: `${key}:${mark.does}:${user}:${at}`,
    sender: address(SLACK, user),
    place: { platform: SLACK, channel: user, kind: "direct", thread: null },
    content: { text: "", mark: { ...mark, message: { platform: SLACK, channel, id: ts, key } } },
    sentAt: new Date(),
    addressee: "anyone",
    startsThread: false,
  };
}

function decodeShortcut(
  { user, channel, action_ts, message }: z.infer<typeof shortcut>,
  botUsers: string[],
): MarkMessage {
  return marking(
    user.id,
    { channel: channel.id, ts: message.ts, at: action_ts },
    { does: "open_ticket", by: "shortcut", author: authorOf(message.user), copy: copyOf(message, botUsers) },
  );
}

function decodeReaction(
  { authorizations = [], event }: z.infer<typeof reaction>,
  botUsers: string[],
  meanings: Map<string, Mark["does"]>,
): MarkMessage | null {
  const { user, item, item_user, event_ts } = event;
  const isOwn = botUsers.includes(user) || authorizations.some((one) => one.is_bot && one.user_id === user);
  const does = meanings.get(event.reaction.replace(/::skin-tone-.*/, ""));
  if (isOwn || !does) return null;
  return marking(user, { ...item, at: event_ts }, { does, by: "emoji", author: authorOf(item_user) });
}

/** Null for whatever is not our shortcut, or someone else's reaction with one of these meanings. */
export function decodeMark(
  payload: unknown,
  botUser: string | undefined,
  meanings: Map<string, Mark["does"]>,
): MarkMessage | null {
  const botUsers = botUser ? [botUser] : [];
  const used = shortcut.safeParse(payload).data;
  if (used) return decodeShortcut(used, botUsers);
  const added = reaction.safeParse(payload).data;
  return added ? decodeReaction(added, botUsers, meanings) : null;
}
