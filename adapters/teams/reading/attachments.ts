import type { RootContent } from "mdast";
import { z } from "zod";
import type { Attachment } from "../../../src/domain/message.ts";
import { parseJson } from "../../../src/domain/text.ts";
import { optional } from "../../common/payloads.ts";
import { type Carried, paragraph, unread } from "../../common/written.ts";
import type { Activity } from "../activities.ts";
import { readHtml } from "./html.ts";

type Attached = NonNullable<Activity["attachments"]>[number];

/** A file to fetch, words that came along, or the name of what cannot be read. */
export type Part = { file: Attachment } | { carried: Carried } | { unread: string };

export const WITHHELD_FILE = "a file, since Teams gives a bot only those uploaded in a personal chat";
const CARD = "application/vnd.microsoft.card.";
const MAX_CARD_DEPTH = 30;
/** Cards whose content stays at Microsoft. */
const SEALED_CARDS = new Map([
  ["fluidembedcard", "a Loop component"],
  ["audio", "a voice message"],
  ["video", "a video"],
]);
/** Where the various kinds of card keep their words, in the order that they show them. */
const WORD_FIELDS = [
  "title",
  "activityTitle",
  "subtitle",
  "activitySubtitle",
  "text",
  "activityText",
  "codeSnippet",
];
/** What a card does not show. */
const HIDDEN_FIELDS = ["data", "fallback", "msteams", "msTeams", "selectAction", "tap", "refresh"];

const text = optional(z.string());
const author = optional(z.object({ user: optional(z.object({ displayName: text })) }));
const knownContent = z.object({
  downloadUrl: text,
  name: text,
  messagePreview: text,
  messageSender: author,
  originalMessageContent: text,
  originalMessageSender: author,
  tap: optional(z.object({ value: z.unknown().optional() })),
});

function cardLines(value: unknown, depth = 0): string[] {
  if (typeof value !== "object" || value === null || depth > MAX_CARD_DEPTH) return [];
  const element = value as Record<string, unknown>;
  if (element.isVisible === false) return [];
  if (Array.isArray(element.inlines))
    return [
      element.inlines.map((run) => (typeof run === "string" ? run : cardLines(run, depth + 1))).join(""),
    ];
  const shown = WORD_FIELDS.map((field) => element[field]).filter((words) => typeof words === "string");
  // A fact has a value, and a button may have an address.
  const detail = element.type === "Action.OpenUrl" ? element.url : element.value;
  const label = shown[0] ?? element.name;
  const own = typeof detail === "string" && typeof label === "string" ? [`${label}: ${detail}`] : shown;
  const inner = Object.entries(element).filter(([field]) => !HIDDEN_FIELDS.includes(field));
  return [...own, ...inner.flatMap(([, child]) => cardLines(child, depth + 1))];
}

function cardAsPart(kind: string, card: unknown): Part {
  const lines = SEALED_CARDS.has(kind) ? [] : cardLines(card).filter((line) => line.trim());
  // Only the older kinds of card take HTML.
  const body = lines.flatMap((line): RootContent[] =>
    kind === "adaptive" ? [paragraph(line)] : readHtml(line).own,
  );
  if (body.length === 0) return { unread: SEALED_CARDS.get(kind) ?? "a card" };
  return { carried: { kind: "quote", from: "a card", body } };
}

/** Null for the preview of a page that `markup` links to. */
export function readAttachment(
  { contentType = "", name, contentUrl, content }: Attached,
  markup: string,
): Part | null {
  const given = typeof content === "string" ? parseJson(content) : content;
  const known = knownContent.safeParse(given).data ?? {};
  if (contentType === "messageReference") {
    const from = known.messageSender?.user?.displayName;
    return { carried: { kind: "quote", from, body: [paragraph(known.messagePreview ?? "")] } };
  }
  if (contentType === "forwardedMessageReference") {
    const { own, carried, media } = readHtml(known.originalMessageContent ?? "");
    const body = [...own, ...carried.flatMap((inner) => inner.body), ...media.map(unread)];
    const from = known.originalMessageSender?.user?.displayName;
    return body.length > 0 ? { carried: { kind: "forward", from, body } } : { unread: "a forwarded message" };
  }
  if (contentType === `${CARD}codesnippet`)
    return { unread: known.name ? `the code snippet ${known.name}` : "a code snippet" };
  if (contentType.startsWith(CARD)) {
    const opens = known.tap?.value;
    const isPreview = typeof opens === "string" && opens.startsWith("http") && markup.includes(opens);
    return isPreview ? null : cardAsPart(contentType.slice(CARD.length).toLowerCase(), given);
  }
  // A reference is a link to SharePoint that works only for someone who is signed in.
  const url = contentType === "reference" ? undefined : (known.downloadUrl ?? contentUrl);
  if (url) return { file: { name: name ?? "an image", url } };
  return { unread: name ? `${name}, ${WITHHELD_FILE}` : WITHHELD_FILE };
}
