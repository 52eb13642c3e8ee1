import { createRequire } from "node:module";

interface Emoji {
  /** Code points in hexadecimal, joined by hyphens. */
  unified: string;
  short_names: string[];
  /** By the code point of a tone, or of one for each person shown. */
  skin_variations?: Record<string, { unified: string }>;
}

/** One or more names in colons. What stands around them tells them from a time, such as 10:30:00, and from `std::x::y`. */
export const EMOJI_RUN = /(?<![\p{N}:])(?::[a-z\d_+'-]{1,100}:)+(?![\p{L}\p{N}:])/gu;
const NAME_AND_TONE = /:([^:]+):(?::skin-tone-([2-6](?:-[2-6])?):)?/g;
const TONES: Record<string, string> = { 2: "1F3FB", 3: "1F3FC", 4: "1F3FD", 5: "1F3FE", 6: "1F3FF" };

let byName: Map<string, Emoji> | undefined;

/** The table is over a megabyte, so it is read when it is first needed. */
function emojiNamed(name: string): Emoji | undefined {
  if (!byName) {
    const all: Emoji[] = createRequire(import.meta.url)("emoji-datasource");
    byName = new Map(all.flatMap((emoji) => emoji.short_names.map((one) => [one, emoji])));
  }
  return byName.get(name);
}

/** Null for a name that is no standard emoji's. Slack numbers skin tones from 2 to 6. */
export function emojiOf(name: string, skinTone = ""): string | null {
  const emoji = emojiNamed(name);
  if (!emoji) return null;
  const tone = skinTone.replace(/\d/g, (number) => TONES[number] ?? "");
  const { unified } = emoji.skin_variations?.[tone] ?? emoji.skin_variations?.[`${tone}-${tone}`] ?? emoji;
  return String.fromCodePoint(...unified.split("-").map((point) => Number.parseInt(point, 16)));
}

/** A workspace's own emoji keep their names, which is all that can be known of them. */
export function withEmoji(text: string): string {
  return text.replace(EMOJI_RUN, (run) =>
    run.replace(NAME_AND_TONE, (whole, name: string, tone?: string) => emojiOf(name, tone) ?? whole),
  );
}
