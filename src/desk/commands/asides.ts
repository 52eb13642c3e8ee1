import { withoutStruck } from "../../domain/quotes.ts";

const LAST_EMOJI =
  /(?:\p{Extended_Pictographic}|\p{Emoji_Modifier}|\u200D|\uFE0F|(?<![\p{L}\p{N}]):[a-z+-][\w+-]*:)$/u;
const LAST_STRUCK = /(?<!\S)(~~?)[^\s~][^~\n]*\1[.!]?$/;
/** Up to the first colon that is not struck out. */
const OPENING = /^(?:~~[^~\n]+~~|~[^~\n]+~|[^:~\n])*:/;
/** These take the words back, or make a question of them. */
const DOUBT = /[👎❌❎🚫⛔🛑🙅❓❔⁉🤔🤷]|:(?:-1|thumbsdown|x|no|no_entry\w*|question|thinking\w*):/u;
/** Only a note or a reply is longer. */
export const LONGEST_COMMAND = 300;

/** Without struck-out words, and without the emoji at its end. Not for the words of a reply or a note. */
export function withoutAsides(text: string): string {
  if (text.length > LONGEST_COMMAND) return text;
  const words = withoutStruck(text).trimEnd();
  const [emoji = ""] = LAST_EMOJI.exec(words) ?? [];
  const [aside = ""] = emoji && !DOUBT.test(emoji) ? [emoji] : (LAST_STRUCK.exec(words) ?? []);
  return aside ? withoutAsides(words.slice(0, -aside.length)) : words;
}

/** The words of a reply or a note follow its colon, and stay as they are. */
export function withOpeningMended(text: string): string {
  return text.replace(OPENING, withoutStruck);
}
