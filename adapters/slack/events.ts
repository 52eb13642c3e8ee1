import { z } from "zod";
import { ACTIONS, type IncomingMessage, type Place, type Press } from "../../src/domain/message.ts";
import { address } from "../../src/domain/people.ts";
import { parseJson } from "../../src/domain/text.ts";
import { optional } from "../common/payloads.ts";
import { FORM_FIELD, type Form, readFormValue } from "./forms.ts";
import { decodeText } from "./mrkdwn.ts";
import { ACTION_PREFIX, SLACK } from "./settings.ts";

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
      action_id: z
        .string()
        .startsWith(ACTION_PREFIX)
        .transform((name) => name.slice(ACTION_PREFIX.length))
        .pipe(z.enum(ACTIONS)),
      value: z.string(),
      action_ts: optional(id),
    }),
  ),
});

/** What a form was opened for. It travels in the form, so that any process can take the submission. */
const formOrigin = z.object({
  press: z.object({ action: z.enum(ACTIONS), id }),
  place: z.object({
    platform: z.literal(SLACK),
    channel: id,
    kind: z.enum(["direct", "group", "channel"]),
    thread: id.nullable(),
  }),
});

const formSubmission = z.object({
  type: z.literal("view_submission"),
  user: z.object({ id }),
  view: z.object({
    id,
    private_metadata: z.string().transform(parseJson).pipe(formOrigin),
    state: z.object({
      values: z.object({
        [FORM_FIELD]: z.object({ [FORM_FIELD]: z.object({ value: optional(z.string()) }) }),
      }),
    }),
  }),
});

export type SlackEvent =
  | { kind: "form"; triggerId: string; form: Form; origin: z.infer<typeof formOrigin> }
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
  const form = readFormValue(action.value);
  const press = { action: action.action_id, id: form?.id ?? action.value };
  if (form)
    return trigger_id
      ? { kind: "form", triggerId: trigger_id, form, origin: { press, place: { ...place, platform: SLACK } } }
      : null;
  if (!id.safeParse(press.id).success) return null;
  return pressed(
    `${user.id}:${press.action}:${press.id}:${action.action_ts ?? trigger_id}`,
    user.id,
    place,
    press,
    "",
  );
}

function pressed(key: string, user: string, place: Place, press: Press, text: string): SlackEvent {
  const sender = address(SLACK, user);
  const content = { text, press };
  return {
    kind: "message",
    message: {
      key: messageKey(place.channel, `press:${key}`),
      sender,
      place,
      content,
      sentAt: new Date(),
      addressee: "bot",
      startsThread: false,
    },
  };
}

function decodeSubmission({ user, view }: z.infer<typeof formSubmission>): SlackEvent {
  const { place, press } = view.private_metadata;
  return pressed(view.id, user.id, place, press, view.state.values[FORM_FIELD][FORM_FIELD].value ?? "");
}

/** Null for whatever is not a person's message, a change to one, or a press on one of our buttons. */
export function decodeEvent(payload: unknown, botUser: string | undefined): SlackEvent | null {
  const message = messageEvent.safeParse(payload);
  if (message.success) return decodeMessage(message.data, botUser);
  const press = buttonPress.safeParse(payload);
  if (press.success) return decodePress(press.data);
  const submission = formSubmission.safeParse(payload);
  return submission.success ? decodeSubmission(submission.data) : null;
}
