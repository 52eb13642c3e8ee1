import type { Markup, PagePart } from "../../../../../adapters/web/page-types.ts";
import { markdownPart } from "../../../../../adapters/web/render.ts";
import { splitAtLinks } from "../../../../domain/links-in-text.ts";
import { isSafeLink } from "../../../../domain/markdown.ts";
import type { Reply } from "../../../../domain/reply.ts";
import { replyAsText } from "../../../../domain/reply.ts";
import { truncate } from "../../../../domain/text.ts";

/** A longer text is cut, and has a link to the whole. */
export const SHOWN_LENGTH = 10_000;
const MOST_BODY_BYTES = 32_000;

export function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

function cut(text: string, wholeUrl: string): PagePart[] {
  const start: PagePart = { type: "text", text: truncate(text, SHOWN_LENGTH) };
  return text.length > SHOWN_LENGTH
    ? [start, { type: "link", label: "Read all of it", url: wholeUrl }]
    : [start];
}

/** What a person typed, with its web addresses as links. */
export function typedBody(text: string, wholeUrl: string): PagePart[] {
  if (!text) return [];
  const pieces = text.length > SHOWN_LENGTH ? [] : splitAtLinks(text);
  if (!pieces.some(({ isLink }) => isLink)) return cut(text, wholeUrl);
  const children = pieces.map(
    (piece): Markup => (piece.isLink ? { tag: "a", href: piece.text, children: [piece.text] } : piece.text),
  );
  const body: PagePart[] = [{ type: "markup", markup: { tag: "p", children } }];
  return bytesOf(body) > MOST_BODY_BYTES ? cut(text, wholeUrl) : body;
}

/** What the bot said, without the buttons, which are the asker's to press. */
export function botBody(reply: Reply, wholeUrl: string): PagePart[] {
  const body = reply.flatMap((part): PagePart[] => {
    if (part.type === "buttons") return [];
    if (part.type === "markdown") return [markdownPart(part.text)];
    return [part.type === "link" && !isSafeLink(part.url) ? { type: "text", text: part.label } : part];
  });
  return bytesOf(body) > MOST_BODY_BYTES ? cut(replyAsText(reply), wholeUrl) : body;
}
