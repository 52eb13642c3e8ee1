import type { RootContent } from "mdast";
import { toString as plainText } from "mdast-util-to-string";
import type { Content } from "../../../src/domain/message.ts";
import { address } from "../../../src/domain/people.ts";
import { ownWords } from "../../../src/domain/quotes.ts";
import { type Carried, paragraph, unread, written } from "../../common/written.ts";
import { SLACK } from "../settings.ts";
import { readBlocks, unreadImage } from "./blocks.ts";
import { type Fields, fieldsOf, listOf, stringOf } from "./fields.ts";
import { readFile } from "./files.ts";
import { mentionsIn, type Names, namesIn } from "./mentions.ts";
import { type Parts, together } from "./parts.ts";
import { decodeEntities, linkTo, readMrkdwn } from "./text.ts";

/** Forwards within forwards. */
const DEEPEST = 3;

export interface Addressed {
  content: Content;
  botMention: "own" | "quoted" | null;
  startsWithColleague: boolean;
}

/** Where there are blocks, `text` is only their stand-in for notifications. It is read when they say nothing. */
function readWords({ blocks, text }: Fields, names: Names): RootContent[] {
  const shown = readBlocks(blocks, names);
  const saysAnything =
    mentionsIn(shown).length > 0 ||
    shown.some((block) => block.type === "blockquote" || ownWords(plainText(block)) !== "");
  return saysAnything ? shown : [...readMrkdwn(stringOf(text), names), ...shown];
}

/** The older kind of attachment, which apps write. A pasted table comes as one too. */
function readCard(card: Fields, names: Names): RootContent[] {
  const mrkdwn = (text: unknown): RootContent[] => readMrkdwn(stringOf(text), names);
  const [title, link] = [decodeEntities(stringOf(card.title)), stringOf(card.title_link)];
  const shown: RootContent[] = [
    ...mrkdwn(card.pretext),
    paragraph(stringOf(card.author_name)),
    link ? { type: "paragraph", children: [linkTo(link, title)] } : paragraph(title),
    ...mrkdwn(card.text),
    ...listOf(card.fields).flatMap(({ title, value }) =>
      mrkdwn([title, value].map(stringOf).filter(Boolean).join(": ")),
    ),
    ...readBlocks(card.blocks, names),
    ...(card.image_url ? [unreadImage(stringOf(card.fallback))] : []),
    ...mrkdwn(card.footer),
  ];
  if (written(shown).text) return shown;
  return card.fallback ? mrkdwn(card.fallback) : [unread("an attachment")];
}

function asCarried(kind: Carried["kind"], from: string, { own, carried }: Parts): Carried {
  const inner = carried.length > 0 ? [paragraph(written([], carried).text)] : [];
  return { kind, from, body: [...own, ...inner] };
}

/** A message that was forwarded, or whose link was pasted. Only a forward hands over its files. */
function readShared(shared: Fields, isForward: boolean, names: Names, depth: number): Partial<Parts> {
  if (depth >= DEEPEST) return { own: [unread("a forward within forwards")] };
  const original = fieldsOf(listOf(shared.message_blocks)[0]?.message);
  const parts = readParts({ ...shared, ...original }, names.botUsers, depth + 1);
  if (!isForward) parts.own.push(...parts.files.map(({ name }) => unread(`the file “${name}”`)));
  if (!written(parts.own, parts.carried).text && parts.files.length === 0)
    parts.own.push(
      ...(shared.fallback ? readMrkdwn(stringOf(shared.fallback), names) : [unread("a message")]),
    );
  const author = stringOf(shared.author_name) || stringOf(shared.author_subname);
  return {
    carried: [asCarried(isForward ? "forward" : "quote", author, parts)],
    files: isForward ? parts.files : [],
  };
}

function readAttachment(attachment: Fields, words: string, names: Names, depth: number): Partial<Parts> {
  const urls = [attachment.original_url, attachment.from_url, attachment.app_unfurl_url]
    .map((url) => decodeEntities(stringOf(url)))
    .filter(Boolean);
  const isOfTypedLink = urls.some((url) => words.includes(url.replace(/^https?:\/\/|\?.*|\/$/g, "")));
  if (attachment.is_share || attachment.is_msg_unfurl)
    return readShared(attachment, !isOfTypedLink, names, depth);
  // The preview of a page is that page's words, and says nothing of what the writer wants.
  const [url] = urls;
  if (url) return isOfTypedLink ? {} : { own: [{ type: "paragraph", children: [linkTo(url, "")] }] };
  const files = listOf(attachment.files).map(readFile);
  const hasOnlyFiles = files.length > 0 && !attachment.text && !attachment.blocks;
  return together([{ own: hasOnlyFiles ? [] : readCard(attachment, names) }, ...files]);
}

function readParts(message: Fields, botUsers: string[], depth: number): Parts {
  const names = namesIn(stringOf(message.text), botUsers);
  const own = readWords(message, names);
  const attachments = listOf(message.attachments);
  const words = attachments.length > 0 ? written(own).text : "";
  return together([
    { own },
    ...attachments.map((attachment) => readAttachment(attachment, words, names, depth)),
    ...listOf(message.files).map(readFile),
  ]);
}

/** A message, and whom its writer speaks to. */
export function readAddressed(message: unknown, botUsers: string[]): Addressed {
  const { own, carried, files } = readParts(fieldsOf(message), botUsers, 0);
  const all = [...mentionsIn(own), ...carried.flatMap(({ body }) => mentionsIn(body, true))];
  const ofBot = all.filter(({ user }) => botUsers.includes(user));
  const ofOthers = all.filter(({ user, isQuoted }) => !isQuoted && !botUsers.includes(user));
  const mentions = [...new Set(ofOthers.map(({ user }) => address(SLACK, user)))];
  const words = written(own, carried);
  const afterGreeting = ownWords(words.text).replace(/^\w+,? /, "");
  const quotedMention = ofBot.length > 0 ? "quoted" : null;
  return {
    content: { ...words, ...(mentions.length > 0 && { mentions }), ...(files.length > 0 && { files }) },
    botMention: ofBot.some(({ isQuoted }) => !isQuoted) ? "own" : quotedMention,
    startsWithColleague: ofOthers.some(({ value }) => afterGreeting.startsWith(value)),
  };
}

/** All that a person can see in any of Slack's message objects. */
export function readMessage(message: unknown, botUsers: string[]): Content {
  return readAddressed(message, botUsers).content;
}
