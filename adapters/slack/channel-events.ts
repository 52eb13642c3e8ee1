import { z } from "zod";
import type { ChannelChange } from "../../src/domain/channel-change.ts";
import { address } from "../../src/domain/people.ts";
import { optional } from "../common/payloads.ts";
import { id } from "./ids.ts";
import { SLACK } from "./settings.ts";

export type ChannelEvent =
  { kind: "joined"; channel: string } | { kind: "channel"; channel: string; change: ChannelChange };

const channelEvent = z.object({
  type: z.string(),
  subtype: optional(z.string()),
  channel: optional(
    z.union([id.transform((value) => ({ id: value, name: undefined })), z.object({ id, name: z.string() })]),
  ),
  user: optional(id),
  name: optional(z.string()),
  is_ext_shared: optional(z.boolean()),
  old_channel_id: optional(id),
  new_channel_id: optional(id),
});

/** `what` is an event's type or a notice's subtype, without the `channel_` or `group_` that it starts with. */
function changeOf(
  what: string,
  event: z.infer<typeof channelEvent>,
  isAboutBot: boolean,
): ChannelChange | null {
  const name = event.channel?.name ?? event.name;
  switch (what) {
    case "rename":
    case "name":
      return name ? { became: "renamed", name } : null;
    case "shared":
      return { became: "shared" };
    // One organisation has left, and others may remain.
    case "unshared":
      return event.is_ext_shared ? null : { became: "unshared" };
    case "id_changed":
      return event.new_channel_id ? { became: "moved", to: address(SLACK, event.new_channel_id) } : null;
    case "archive":
      return { became: "archived" };
    case "unarchive":
      return { became: "restored" };
    case "deleted":
    case "left":
      return { became: "gone" };
    case "leave":
      return isAboutBot ? { became: "gone" } : null;
    default:
      return null;
  }
}

/** An app that has not subscribed to a channel's events still gets the notices that Slack posts in it. */
export function decodeChannelEvent(given: unknown, botUsers: string[]): ChannelEvent | null {
  const event = channelEvent.safeParse(given).data;
  const channel = event?.channel?.id ?? event?.old_channel_id;
  if (!event || !channel) return null;
  const kind = event.type === "message" ? (event.subtype ?? "") : event.type;
  const [, what = ""] = /^(?:channel|group)_(.+)/.exec(kind) ?? [];
  const isAboutBot = botUsers.includes(event.user ?? "");
  if (isAboutBot && (kind === "member_joined_channel" || what === "join")) return { kind: "joined", channel };
  const change = changeOf(what, event, isAboutBot);
  return change && { kind: "channel", channel, change };
}
