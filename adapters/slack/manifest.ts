import type { webApi } from "@slack/bolt";
import { stringify } from "yaml";
import type { Manifest, ManifestOptions } from "../../src/domain/adapter.ts";
import { TICKET_SHORTCUT } from "./settings.ts";

type AppManifest = webApi.AppsManifestValidateArguments["manifest"];
type Scope = NonNullable<NonNullable<NonNullable<AppManifest["oauth_config"]>["scopes"]>["bot"]>[number];
type Subscriptions = NonNullable<NonNullable<AppManifest["settings"]>["event_subscriptions"]>;
type Event = NonNullable<Subscriptions["bot_events"]>[number];

const PLACES = ["channels", "groups", "im", "mpim"] as const;

/** The bot cannot do its work without these. */
export const SCOPES: Scope[] = [
  "app_mentions:read",
  "chat:write",
  "im:write",
  // Receiving messages, and reading a post back when its outcome is unknown.
  ...PLACES.map((place) => `${place}:history` as const),
  // Finding out who is asking, and who can read the answer.
  ...PLACES.map((place) => `${place}:read` as const),
  "users:read",
  "usergroups:read",
  // Passing a customer's files on to staff, and answering thanks with a reaction.
  "files:read",
  "files:write",
  "reactions:write",
];

const EVENTS: Event[] = [
  "app_mention",
  "member_joined_channel",
  ...PLACES.map((place) => `message.${place}` as const),
];

/** Slack sends nothing for a feature whose scope or events an app lacks, so that feature is simply off. */
export const OPTIONAL_FEATURES: { name: string; scopes: Scope[]; events: Event[] }[] = [
  { name: "the message shortcut", scopes: ["commands"], events: [] },
  { name: "working tickets by emoji", scopes: ["reactions:read"], events: ["reaction_added"] },
  { name: "the Home tab", scopes: [], events: ["app_home_opened"] },
  {
    name: "following changes to channels",
    scopes: [],
    events: [
      "channel_shared",
      "channel_unshared",
      "channel_id_changed",
      ...(["rename", "archive", "unarchive", "deleted", "left"] as const).flatMap(
        (change) => [`channel_${change}`, `group_${change}`] as const,
      ),
    ],
  },
];

/** For Socket Mode, or for HTTP when there is a public address. It has no agent view, since guests could not use the app. */
export function slackManifest({ name, description, publicUrl }: ManifestOptions): Manifest {
  const endpoint = publicUrl ? { request_url: `${publicUrl}/slack/events` } : {};
  const manifest: AppManifest = {
    display_information: { name, description, background_color: "#1f4e5f" },
    features: {
      bot_user: { display_name: name, always_online: true },
      app_home: { home_tab_enabled: true, messages_tab_enabled: true, messages_tab_read_only_enabled: false },
      shortcuts: [
        {
          type: "message",
          name: "Make a ticket",
          description: "Opens a support ticket for this message",
          callback_id: TICKET_SHORTCUT,
        },
      ],
    },
    oauth_config: { scopes: { bot: [...SCOPES, ...OPTIONAL_FEATURES.flatMap(({ scopes }) => scopes)] } },
    settings: {
      socket_mode_enabled: !publicUrl,
      interactivity: { is_enabled: true, ...endpoint },
      event_subscriptions: {
        ...endpoint,
        bot_events: [...EVENTS, ...OPTIONAL_FEATURES.flatMap(({ events }) => events)],
      },
    },
  };
  return { content: stringify(manifest) };
}
