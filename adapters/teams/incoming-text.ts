import { decodeHTML } from "entities";
import { repeatsSignIn } from "../common/links.ts";

interface Mention {
  type?: string | undefined;
  text?: string | undefined;
  mentioned?: { id?: string | undefined; name?: string | undefined } | undefined;
}

interface Written {
  text?: string | undefined;
  entities?: Mention[] | undefined;
  recipient?: { id: string; name?: string | undefined } | undefined;
}

export interface Decoded {
  text: string;
  mentionsBot: boolean;
  startsWithColleague: boolean;
}

const AT_TAG = /<at(?: [^<>]{0,200})?>([^<]{0,300})<\/at>/g;
const LINE_ENDS = /<br\s?\/?>|<\/(?:p|div|li|h\d|tr|pre|blockquote)>/gi;
const LINK = /<a [^<>]{0,500}?href="([^"<>]{1,2000})"[^<>]{0,500}>([^<]{0,2000})<\/a>/gi;
/** Only tags that Teams writes. Anything else between angle brackets is the person's own text. */
const TAGS =
  /<\/?(?:p|div|span|a|b|i|u|s|strong|em|strike|code|codeblock|pre|ul|ol|li|h\d|table|tbody|tr|td|th|img|emoji|blockquote|quoted|attachment)(?:\s[^<>]{0,4000})?\/?>/gi;

function linkAsText(_tag: string, url: string, label: string): string {
  if (url.startsWith("tel:")) return label;
  if (repeatsSignIn(label, url)) return url;
  return url.includes(label) ? label : `${label} (${url})`;
}

/** What the person typed: tags and entities gone, the bot's own mention removed, colleagues' kept. */
export function decodeText({ text = "", entities = [], recipient }: Written): Decoded {
  const mentions = entities.filter(({ type }) => type === "mention");
  const ofBot = mentions.filter(
    ({ mentioned }) => mentioned?.id !== undefined && mentioned.id === recipient?.id,
  );
  // Names are compared as text, never as patterns, and an entity may lack its own text.
  const botNames = ofBot
    .flatMap((mention) => [mention.text?.replace(AT_TAG, "$1"), mention.mentioned?.name, recipient?.name])
    .map((name) => decodeHTML(name ?? ""));

  const unwrapped = text
    .replace(AT_TAG, (_, name: string) => (botNames.includes(decodeHTML(name)) ? "" : `@${name}`))
    .replace(LINK, linkAsText)
    .replace(LINE_ENDS, "\n")
    .replace(TAGS, "");
  const plain = decodeHTML(unwrapped.replace(/&(?!#?\w{1,32};)/g, "&amp;"))
    .replaceAll("\u00A0", " ")
    .replace(/^[\s:,]+/, "");
  return {
    text: plain.trimEnd(),
    mentionsBot: ofBot.length > 0,
    startsWithColleague: mentions.length > ofBot.length && /^(?:\p{L}+,? )?@/u.test(plain),
  };
}
