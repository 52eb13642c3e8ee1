import type { Intake } from "../domain/adapter.ts";
import {
  type Content,
  conversationKey,
  type IncomingMessage,
  MAX_MESSAGE_LENGTH,
  type Place,
} from "../domain/message.ts";
import { maskSecrets } from "../domain/secrets.ts";
import { cleanJson, cleanText, head } from "../domain/text.ts";
import { type Database, maybeOne, one } from "../infra/postgres/database.ts";
import type { Wake } from "../infra/queue.ts";

const KEPT_OF_TOO_LONG = 500;

export interface Accepted {
  messageId: string;
  conversationId: string;
}

type Filing = { conversationId: string; place: Place } | { silentBecause: string };

function storableText(raw: string): Pick<Content, "text" | "tooLong"> {
  const text = cleanText(raw).trim();
  const tooLong = text.length > MAX_MESSAGE_LENGTH && [...text].length > MAX_MESSAGE_LENGTH;
  if (!tooLong) return { text: maskSecrets(text) };
  // Masked before the final cut, which could leave half of a secret unrecognisable.
  return { text: head(maskSecrets(head(text, 10 * KEPT_OF_TOO_LONG)), KEPT_OF_TOO_LONG), tooLong };
}

/** Stores each message once, however many copies arrive, and wakes a worker for it. */
export class Inbox implements Intake {
  private readonly db: Database;
  private readonly wake: Wake;

  constructor(db: Database, wake: Wake) {
    this.db = db;
    this.wake = wake;
  }

  /** Null for a copy, and for a message that is not for the bot. */
  async accept(message: IncomingMessage): Promise<Accepted | null> {
    const filing = await this.file(message);
    const filed = "conversationId" in filing ? filing : null;
    const content = filed
      ? cleanJson({ ...message.content, ...storableText(message.content.text) })
      : { text: "" };
    // A message that was not for the bot comes again when an edit adds the mention.
    const stored = await maybeOne<{ id: string }>(
      this.db,
      `insert into inbox (key, conversation_id, sender, place, content, addressee, starts_thread, status, reason, sent_at)
       values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
       on conflict (key) do update
         set conversation_id = excluded.conversation_id, content = excluded.content, addressee = excluded.addressee,
             status = excluded.status, reason = null
         where inbox.conversation_id is null and excluded.addressee = 'bot'
       returning id`,
      [
        message.key,
        filed?.conversationId,
        message.sender,
        filed?.place ?? message.place,
        content,
        message.addressee,
        message.startsThread,
        filed ? "pending" : "silent",
        "silentBecause" in filing ? filing.silentBecause : null,
        message.sentAt,
      ],
    );
    if (!stored || !filed) return null;
    await this.wake("turn", filed.conversationId);
    return { messageId: stored.id, conversationId: filed.conversationId };
  }

  async edit(key: string, text: string): Promise<void> {
    await this.db.query(
      "update inbox set content = content - 'tooLong' || $2 where key = $1 and status = 'pending' and turn_id is null",
      [key, storableText(text)],
    );
  }

  async retract(key: string): Promise<void> {
    await this.db.query(
      `update inbox set status = 'silent', reason = 'deleted by its writer', content = '{"text": ""}'
       where key = $1 and status = 'pending' and turn_id is null`,
      [key],
    );
  }

  private async file(message: IncomingMessage): Promise<Filing> {
    const { place, sender, addressee } = message;
    if (addressee === "colleague") return { silentBecause: "meant for a colleague" };
    if (addressee === "anyone")
      return (await this.continuedConversation(message)) ?? { silentBecause: "not addressed to the bot" };

    const key = conversationKey(place);
    await this.db.query(
      "insert into conversations (key, platform, started_by) values ($1, $2, $3) on conflict (key) do nothing",
      [key, place.platform, sender],
    );
    const { id } = await one<{ id: string }>(this.db, "select id from conversations where key = $1", [key]);
    return { conversationId: id, place };
  }

  /** The conversation that a message with no mention carries on, if any. */
  private async continuedConversation({
    place,
    sender,
    sentAt,
    startsThread,
  }: IncomingMessage): Promise<Filing | null> {
    if (startsThread) {
      // The rest of a burst: it is answered in the thread of the message that began it.
      return maybeOne<Filing>(
        this.db,
        `select conversation_id as "conversationId", place from inbox
         where sender = $1 and status = 'pending' and starts_thread and place ->> 'channel' = $2
           and $3 between sent_at and sent_at + interval '2 minutes'
         order by id desc limit 1`,
        [sender, place.channel, sentAt],
      );
    }
    // A group chat is one endless conversation, so only someone who has just spoken to the bot carries it on.
    const conversation = await maybeOne<{ id: string }>(
      this.db,
      `select id from conversations c where key = $1 and ($2 or exists (
         select from inbox where conversation_id = c.id and sender = $3 and addressee = 'bot'
           and received_at > now() - interval '5 minutes'))`,
      [conversationKey(place), place.kind === "channel", sender],
    );
    return conversation && { conversationId: conversation.id, place };
  }
}
