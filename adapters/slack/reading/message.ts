import type { RootContent } from "mdast";
import { toString as plainText } from "mdast-util-to-string";
import type { Content } from "../../../src/domain/message.ts";
import { address } from "../../../src/domain/people.ts";
import { ownWords } from "../../../src/domain/quotes.ts";
import { paragraph, unread, written } from "../../common/written.ts";
import { SLACK } from "../settings.ts";
import { readBlocks, unreadImage } from "./blocks.ts";
import { type Fields, fieldsOf, listOf, stringOf } from "./fields.ts";
import { readFile } from "./files.ts";
import { mentionsIn, type Names, namesIn } from "./mentions.ts";
import { type Parts, together } from "./parts.ts";
import { decodeEntities, linkTo, readMrkdwn } from "./text.ts";

/** Forwards within forwards. */
const DEEPEST = 3;
const PERMALINK = /\/archives\/(\w+)\/p(\d+)/;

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

/** Whether the words link to that message. A link's host and form vary, so only its channel and its ts are compared. */
function linksTo(words: string, shared: Fields, urls: string[]): boolean {
  const [, linkedChannel, linkedTs] = PERMALINK.exec(urls.join(" ")) ?? [];
  const channel = linkedChannel ?? stringOf(shared.channel_id);
  const ts = linkedTs ?? stringOf(shared.ts).replace(".", "");
  // One that does not say which message it is may be of any link.
  if (!channel || !ts) return words.includes("://");
  return words.split(/\s+/).some((word) => word.includes(channel) && word.replaceAll(".", "").includes(ts));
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
    carried: [{ kind: isForward ? "forward" : "quote", from: author, body: parts.own, inner: parts.carried }],
    files: isForward ? parts.files : [],
  };
}

function readAttachment(attachment: Fields, words: string, names: Names, depth: number): Partial<Parts> {
  const urls = [attachment.original_url, attachment.from_url, attachment.app_unfurl_url]
    .map((url) => decodeEntities(stringOf(url)))
    .filter(Boolean);
  // A reply sends a forward on, so in any doubt it is only a preview.
  if (attachment.is_share || attachment.is_msg_unfurl)
    return readShared(
      attachment,
      attachment.is_share === true && !linksTo(words, attachment, urls),
      names,
      depth,
    );
  const isOfTypedLink = urls.some((url) => words.includes(url.replace(/^https?:\/\/|\?.*|\/$/g, "")));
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
  const words = attachments.length > 0 ? `${written(own).text}\n${stringOf(message.text)}` : "";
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
