import { type Activity, placeOf } from "./activities.ts";

export type Happening =
  | "created"
  | "renamed"
  | "deleted"
  | "restored"
  | "archived"
  | "unarchived"
  | "shared"
  | "unshared"
  | "bot added"
  | "bot removed";

/** Something that happened to one chat or channel, or to a team and so to all its channels. */
export interface ChannelEvent {
  happened: Happening;
  channel: string;
  /** Set when it may have happened to the whole team. `inScope` settles that. */
  team?: string;
}

/** By `eventType` in lower case, since Microsoft's own libraries disagree on the capitals. */
const HAPPENINGS = new Map<string, Happening>([
  ["channelcreated", "created"],
  ["channelrenamed", "renamed"],
  ["channeldeleted", "deleted"],
  ["channelrestored", "restored"],
  ["channelshared", "shared"],
  ["channelunshared", "unshared"],
  ["teamrenamed", "renamed"],
  ["teamarchived", "archived"],
  ["teamunarchived", "unarchived"],
  // A deleted team's channels come back with it, as they do when the app is added again.
  ["teamdeleted", "bot removed"],
  ["teamharddeleted", "bot removed"],
  ["teamrestored", "bot added"],
]);

export function teamOf({ channelData }: Activity): string | undefined {
  return channelData?.team?.id ?? channelData?.teamsTeamId;
}

/** News of a channel comes through its team's first channel, and names the one that it is about. */
export function channelMeant(activity: Activity): string {
  const isNews = activity.type === "conversationUpdate" || activity.type === "installationUpdate";
  const named = isNews ? activity.channelData?.channel?.id : undefined;
  return named ?? placeOf(activity).channel;
}

/** A private or shared channel has members and apps of its own. */
export function hasOwnMembers(channelType: string | undefined): boolean {
  return channelType === "private" || channelType === "shared";
}

/** An installation comes as two activities, and so does a removal. An upgrade can add or remove the bot too. */
export function botChangeIn(activity: Activity): "bot added" | "bot removed" | undefined {
  const { type, action = "", recipient, membersAdded, membersRemoved } = activity;
  const installation = type === "installationUpdate" ? action.toLowerCase().replace("-upgrade", "") : "";
  const isBot = ({ id }: { id: string }): boolean => id === recipient?.id;
  if (installation === "remove" || membersRemoved?.some(isBot)) return "bot removed";
  return installation === "add" || membersAdded?.some(isBot) ? "bot added" : undefined;
}

export function channelEventIn(activity: Activity): ChannelEvent | null {
  const { type, channelData } = activity;
  const eventType = type === "conversationUpdate" ? (channelData?.eventType?.toLowerCase() ?? "") : "";
  const happened = botChangeIn(activity) ?? HAPPENINGS.get(eventType);
  if (!happened) return null;
  const team = eventType.startsWith("channel") ? undefined : teamOf(activity);
  return { happened, channel: channelMeant(activity), ...(team && { team }) };
}

/**
 * A private or shared channel's news is its own. So is a removal from a channel that may be one: if the app has left the
 * whole team, Teams refuses the posts to its other channels.
 */
export function inScope(event: ChannelEvent, channelType: string | undefined): ChannelEvent {
  const { happened, channel, team } = event;
  const isStandard = channel === team || channelType === "standard";
  const isOfOneChannel = hasOwnMembers(channelType) || (happened === "bot removed" && !isStandard);
  return isOfOneChannel ? { happened, channel } : event;
}
