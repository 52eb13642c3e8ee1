import type { Address } from "./people.ts";

/** When the bot speaks in a channel. */
export const MODES = ["auto", "mention", "draft", "off"] as const;
export type Mode = (typeof MODES)[number];

export const MODE_MEANINGS: Record<Mode, string> = {
  auto: "I answer requests here without being mentioned",
  mention: "I answer here when mentioned",
  draft: "my answers here go to triage first",
  off: "I say nothing here",
};

/** Why a channel cannot have this mode, or null. */
export function modeProblem(mode: Mode | undefined, triage: Address | null | undefined): string | null {
  return mode === "draft" && !triage ? "Drafts need a triage channel: set DESKHAND_TRIAGE first." : null;
}
