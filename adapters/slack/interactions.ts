import { z } from "zod";
import { ACTIONS, type IncomingMessage, type Place, type Press } from "../../src/domain/message.ts";
import { address } from "../../src/domain/people.ts";
import { parseJson } from "../../src/domain/text.ts";
import { optional } from "../common/payloads.ts";
import { FORM_FIELD, type Form, readFormValue } from "./forms.ts";
import { id, messageKey, placeOf } from "./ids.ts";
import { withEmoji } from "./reading/emoji.ts";
import { ACTION_PREFIX, SLACK } from "./settings.ts";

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

export type Interaction =
  | { kind: "form"; triggerId: string; form: Form; origin: z.infer<typeof formOrigin> }
  | { kind: "message"; message: IncomingMessage };

function decodePress({
  user,
  channel,
  container,
  message,
  trigger_id,
  actions: [action],
}: z.infer<typeof buttonPress>): Interaction | null {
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

function pressed(key: string, user: string, place: Place, press: Press, text: string): Interaction {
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

function decodeSubmission({ user, view }: z.infer<typeof formSubmission>): Interaction {
  const { place, press } = view.private_metadata;
  return pressed(
    view.id,
    user.id,
    place,
    press,
    withEmoji(view.state.values[FORM_FIELD][FORM_FIELD].value ?? ""),
  );
}

/** Null for whatever is not a press on one of our buttons, or one of our forms. */
export function decodeInteraction(payload: unknown): Interaction | null {
  const press = buttonPress.safeParse(payload);
  if (press.success) return decodePress(press.data);
  const submission = formSubmission.safeParse(payload);
  return submission.success ? decodeSubmission(submission.data) : null;
}
