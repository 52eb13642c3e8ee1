import { stringify } from "yaml";
import type { Manifest, ManifestOptions } from "../../src/domain/adapter.ts";

const PLACES = ["channels", "groups", "im", "mpim"];

export const SCOPES = [
  "app_mentions:read",
  "chat:write",
  "im:write",
  // Receiving messages, and reading a post back when its outcome is unknown.
  ...PLACES.map((place) => `${place}:history`),
  // Finding out who is asking, and who can read the answer.
  ...PLACES.map((place) => `${place}:read`),
  "users:read",
  "usergroups:read",
  // Passing a customer's files on to staff, and answering thanks with a reaction.
  "files:read",
  "files:write",
  "reactions:write",
];

/** For Socket Mode, or for HTTP when there is a public address. */
export function slackManifest({ name, description, publicUrl }: ManifestOptions): Manifest {
  const endpoint = publicUrl ? { request_url: `${publicUrl}/slack/events` } : {};
  const content = stringify({
    display_information: { name, description, background_color: "#1f4e5f" },
    features: {
      bot_user: { display_name: name, always_online: true },
      app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
    },
    oauth_config: { scopes: { bot: SCOPES } },
    settings: {
      socket_mode_enabled: !publicUrl,
      interactivity: { is_enabled: true, ...endpoint },
      event_subscriptions: {
        ...endpoint,
        bot_events: ["app_mention", "member_joined_channel", ...PLACES.map((place) => `message.${place}`)],
      },
    },
  });
  return { content };
}
