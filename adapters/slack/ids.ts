import { z } from "zod";
import type { Place } from "../../src/domain/message.ts";
import { SLACK } from "./settings.ts";

export const id = z.string().regex(/^[\w.-]{1,100}$/);

/** Slack's own voices. Their profiles do not say that they are bots. */
export const SYSTEM_USERS = ["USLACK", "USLACKBOT"];

/** Not the event id or the team: a mention comes as two events, and a shared channel's under two teams. */
export function messageKey(channel: string, ts: string): string {
  return `${SLACK}:${channel}:${ts}`;
}

export function placeOf(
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
