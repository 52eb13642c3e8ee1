import { z } from "zod";
import { ACTIONS, type IncomingMessage, type Place } from "../../src/domain/message.ts";
import type { Address } from "../../src/domain/people.ts";
import { address } from "../../src/domain/people.ts";
import { parseJson } from "../../src/domain/text.ts";
import { optional } from "../common/payloads.ts";
import { FORM_FIELD, type Form, readFormValue, typedText } from "./forms.ts";
import { id, messageKey, placeOf } from "./ids.ts";
import { withEmoji } from "./reading/emoji.ts";
import { ACTION_PREFIX, REFRESH_HOME, SLACK } from "./settings.ts";

const buttonPress = z.object({
  type: z.literal("block_actions"),
  user: z.object({ id }),
  trigger_id: optional(z.string()),
  actions: z.array(
    z.object({
      action_id: z
        .string()
        .startsWith(ACTION_PREFIX)
        .transform((name) => name.slice(ACTION_PREFIX.length).replace(/#\d+$/, ""))
        .pipe(z.enum(ACTIONS)),
      value: z.string(),
      action_ts: optional(id),
    }),
  ),
});

const onMessage = z.object({
  channel: z.object({ id, name: optional(z.string()) }),
  container: optional(z.object({ message_ts: optional(id), thread_ts: optional(id) })),
  message: optional(z.object({ ts: optional(id), thread_ts: optional(id) })),
});

const onHome = z.object({ view: z.object({ type: z.literal("home"), private_metadata: id }) });

const homeRefresh = onHome.extend({
  type: z.literal("block_actions"),
  user: z.object({ id }),
  actions: z.tuple([z.object({ action_id: z.literal(REFRESH_HOME) })]),
});

const homeOpened = z.object({
  event: z.object({ type: z.literal("app_home_opened"), tab: z.literal("home"), user: id, channel: id }),
});

/** What was pressed, and where. It travels in a form, so that any process can take the submission. */
const pressOrigin = z.object({
  press: z.object({ action: z.enum(ACTIONS), id }),
  place: z.object({
    platform: z.literal(SLACK),
    channel: id,
    kind: z.enum(["direct", "group", "channel"]),
    thread: id.nullable(),
  }),
  isFromHome: z.boolean().optional(),
});

type Origin = z.infer<typeof pressOrigin>;

const formSubmission = z.object({
  type: z.literal("view_submission"),
  user: z.object({ id }),
  view: z.object({
    id,
    private_metadata: z.string().transform(parseJson).pipe(pressOrigin),
    state: z.object({
      values: z.record(z.string(), z.object({ [FORM_FIELD]: z.object({ value: optional(z.string()) }) })),
    }),
  }),
});

export type Interaction =
  | { kind: "form"; person: Address; triggerId: string; form: Form; origin: Origin }
  | { kind: "home"; person: Address; chat: Place }
  | { kind: "message"; message: IncomingMessage };

function directChat(channel: string): Origin["place"] {
  return { platform: SLACK, channel, kind: "direct", thread: null };
}

function whereOf(payload: unknown): Omit<Origin, "press"> | null {
  const home = onHome.safeParse(payload).data;
  if (home) return { place: directChat(home.view.private_metadata), isFromHome: true };
  const posted = onMessage.safeParse(payload).data;
  if (!posted) return null;
  const { channel, container, message } = posted;
  const place = placeOf(
    channel.id,
    channel.name?.startsWith("mpdm-") ? "mpim" : undefined,
    container?.thread_ts ?? message?.thread_ts,
    container?.message_ts ?? message?.ts,
  );
  return { place: { ...place, platform: SLACK } };
}

function decodePress(
  { user, trigger_id, actions: [action] }: z.infer<typeof buttonPress>,
  where: Omit<Origin, "press"> | null,
): Interaction | null {
  if (!action || !where) return null;
  const form = readFormValue(action.value);
  const press = { action: action.action_id, id: form?.id ?? action.value };
  const origin = { press, ...where };
  if (form)
    return trigger_id
      ? { kind: "form", person: address(SLACK, user.id), triggerId: trigger_id, form, origin }
      : null;
  if (!id.safeParse(press.id).success) return null;
  return pressed(
    `${user.id}:${press.action}:${press.id}:${action.action_ts ?? trigger_id}`,
    user.id,
    origin,
    "",
  );
}

function pressed(key: string, user: string, { place, press, isFromHome }: Origin, text: string): Interaction {
  return {
    kind: "message",
    message: {
      key: messageKey(place.channel, `press:${key}`),
      sender: address(SLACK, user),
      place,
      content: { text, press, ...(isFromHome && { isFromHome }) },
      sentAt: new Date(),
      addressee: "bot",
      startsThread: false,
    },
  };
}

function decodeSubmission({ user, view }: z.infer<typeof formSubmission>): Interaction {
  const text = typedText(
    Object.entries(view.state.values).map(([field, typed]) => [field, typed[FORM_FIELD].value ?? ""]),
  );
  return pressed(view.id, user.id, view.private_metadata, withEmoji(text));
}

function visit(user: string, channel: string): Interaction {
  return { kind: "home", person: address(SLACK, user), chat: directChat(channel) };
}

/** Null for whatever is not a press on one of our buttons, one of our forms, or a visit to the Home tab. */
export function decodeInteraction(payload: unknown): Interaction | null {
  const press = buttonPress.safeParse(payload).data;
  if (press) return decodePress(press, whereOf(payload));
  const submission = formSubmission.safeParse(payload).data;
  if (submission) return decodeSubmission(submission);
  const refresh = homeRefresh.safeParse(payload).data;
  if (refresh) return visit(refresh.user.id, refresh.view.private_metadata);
  const opened = homeOpened.safeParse(payload).data?.event;
  return opened ? visit(opened.user, opened.channel) : null;
}
