import type { Mode } from "../../../../../src/domain/modes.ts";

export const MODE_WORDS: Record<Mode, { name: string; meaning: string }> = {
  auto: { name: "Automatic", meaning: "The bot answers requests without being mentioned." },
  mention: { name: "When mentioned", meaning: "The bot answers mentions, and follow-ups in their threads." },
  draft: { name: "Drafts first", meaning: "Each answer waits for staff to send, edit or discard it." },
  off: { name: "Off", meaning: "The bot answers only staff's commands and buttons." },
};
