import type { Address } from "./people.ts";

/** What can happen to a channel that the bot is in. */
export type ChannelChange =
  | { became: "renamed"; name: string }
  /** With another organisation, or no longer. */
  | { became: "shared" | "unshared" }
  /** The same channel has another id. */
  | { became: "moved"; to: Address }
  | { became: "archived" | "restored" }
  /** It was deleted, or the bot was removed from it. */
  | { became: "gone" };
