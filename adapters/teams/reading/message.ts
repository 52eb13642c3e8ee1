import { decodeHTML } from "entities";
import type { Content } from "../../../src/domain/message.ts";
import { address } from "../../../src/domain/people.ts";
import { ownWords } from "../../../src/domain/quotes.ts";
import { type Carried, paragraph, unread, written } from "../../common/written.ts";
import { type Activity, userIdOf } from "../activities.ts";
import { TEAMS } from "../settings.ts";
import { readAttachment, WITHHELD_FILE } from "./attachments.ts";
import { type Body, readHtml } from "./html.ts";
import { asHtml } from "./text.ts";

type Sent = Pick<Activity, "text" | "attachments" | "entities" | "recipient">;
type Entity = NonNullable<Activity["entities"]>[number];

export interface Read {
  content: Content;
  mentionsBot: boolean;
  startsWithColleague: boolean;
}

/** An entity may lack its own text, and a name of several words may come as one mention for each. */
function namesOf({ text, mentioned }: Entity): string[] {
  const names = [text?.replace(/<\/?at\b[^<>]*>/g, ""), mentioned?.name];
  return names.flatMap((name) => (name ? decodeHTML(name).replaceAll("\u00A0", " ").trim() : []));
}

function isEmpty({ own, carried, images, media, attachments }: Body): boolean {
  return own.length + carried.length + media.length + images + attachments === 0;
}

/** The quoted replies that the body does not already show. */
function quotesIn(entities: Entity[], { quotedIds }: Body): Carried[] {
  return entities.flatMap(({ quotedReply }) =>
    quotedReply && !quotedIds.includes(quotedReply.messageId ?? "")
      ? { kind: "quote", from: quotedReply.senderName, body: [paragraph(quotedReply.preview ?? "")] }
      : [],
  );
}

/** All that a person sees of a message. Teams sends its body twice, and only the HTML has links, quotes and forwards. */
export function readMessage({ text = "", attachments = [], entities = [], recipient }: Sent): Read {
  const mentions = entities.filter(({ type }) => type === "mention");
  const isOfBot = ({ mentioned }: Entity): boolean =>
    mentioned?.id !== undefined && mentioned.id === recipient?.id;
  const botNames = mentions.filter(isOfBot).flatMap((one) => [...namesOf(one), recipient?.name ?? ""]);
  const bodies = attachments.filter(({ contentType }) => contentType === "text/html");
  const html = bodies.map(({ content }) => (typeof content === "string" ? content : "")).join("<br>");
  const fromHtml = readHtml(html, botNames);
  const body = isEmpty(fromHtml) ? readHtml(asHtml(text), botNames) : fromHtml;

  const others = attachments.filter(
    (one) => !bodies.includes(one) && !body.emojiUrls.includes(one.contentUrl ?? ""),
  );
  const parts = others.flatMap((one) => readAttachment(one, `${text} ${html}`) ?? []);
  const images = others.filter(({ contentType }) => contentType?.startsWith("image/")).length;
  const quotes = quotesIn(entities, body);
  // Outside a personal chat, a file leaves at most its place in the body, or a message with nothing in it.
  const isBlank = bodies.length > 0 && isEmpty(body) && others.length + mentions.length + quotes.length === 0;
  const lacksFile = isBlank || body.attachments > others.length - images + quotes.length;
  const missing = [
    ...parts.flatMap((part) => ("unread" in part ? part.unread : [])),
    ...(lacksFile ? [WITHHELD_FILE] : []),
    ...(body.images > images ? ["an image"] : []),
    ...body.media,
  ];
  const carried = [
    ...body.carried,
    ...quotes,
    ...parts.flatMap((part) => ("carried" in part ? part.carried : [])),
  ];
  const words = written([...body.own, ...missing.map(unread)], carried);

  const isOnlyQuoted = (one: Entity): boolean =>
    namesOf(one).some((name) => body.mentioned.quoted.includes(name) && !body.mentioned.own.includes(name));
  const ownMentions = mentions.filter((one) => !isOnlyQuoted(one));
  // Bots, channels and tags can be mentioned too, and have ids of other forms.
  const people = ownMentions.flatMap(({ mentioned: { id, aadObjectId } = {} }) =>
    id?.startsWith("29:") ? address(TEAMS, userIdOf({ id, aadObjectId })) : [],
  );
  const files = parts.flatMap((part) => ("file" in part ? part.file : []));
  return {
    content: {
      ...words,
      ...(files.length > 0 && { files }),
      ...(people.length > 0 && { mentions: [...new Set(people)] }),
    },
    mentionsBot: ownMentions.some(isOfBot),
    startsWithColleague: !ownMentions.every(isOfBot) && /^(?:\p{L}+,? )?@/u.test(ownWords(words.text)),
  };
}
