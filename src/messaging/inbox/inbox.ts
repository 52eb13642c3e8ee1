import type { Intake } from "../../domain/adapter.ts";
import type { ChannelChange } from "../../domain/channel-change.ts";
import { type Content, type IncomingMessage, MAX_MESSAGE_LENGTH } from "../../domain/message.ts";
import type { Address } from "../../domain/people.ts";
import { withoutStruck } from "../../domain/quotes.ts";
import { maskSecrets } from "../../domain/secrets.ts";
import { cleanJson, cleanText, errorText, head } from "../../domain/text.ts";
import type { Log } from "../../infra/log.ts";
import { metrics } from "../../infra/metrics.ts";
import type { Database } from "../../infra/postgres/database.ts";
import { maybeOne, transaction } from "../../infra/postgres/database.ts";
import type { Wake } from "../../infra/queue.ts";
import { faultPoint } from "../../infra/steps.ts";
import { SECOND_MS } from "../../infra/time.ts";
import { inSpan } from "../../infra/tracing.ts";
import type { Admission, Admitted, Unread } from "./admission.ts";
import type { Pacer } from "./pacing.ts";
import { storeIfUnderLimit, storePending, storeSilent, storeUnread } from "./store.ts";

const KEPT_OF_TOO_LONG = 500;
/** It must lapse, since a process that is not ready is sent no message that could clear it. */
const FAILURE_COUNTS_MS = 30 * SECOND_MS;

export interface Accepted {
  messageId: string;
  conversationId: string;
}

export interface InboxOptions {
  db: Database;
  /** Gives a message the address that its channel has now. */
  readdress(message: IncomingMessage): Promise<IncomingMessage>;
  /** Finds a message's conversation, or the reason that it has none. Null leaves no record of it. */
  admit(message: IncomingMessage): Promise<Admission | null>;
  onJoined(channel: Address): Promise<void>;
  onChannelChanged(channel: Address, change: ChannelChange): Promise<void>;
  /** The message of a turn that has begun, or ended, was deleted by its writer. */
  onDeleted(turnId: string): Promise<void>;
  pacer: Pacer;
  wake: Wake;
  log: Log;
}

/** Postgres's classes of error for a lack of disk or memory, and for a failing disk. */
function isOutOfResources(error: unknown): boolean {
  return /^5[38]/.test((error as { code?: string }).code ?? "");
}

function storableText(
  raw: string,
  markdown: string | undefined,
): Pick<Content, "text" | "markdown" | "tooLong"> {
  const text = cleanText(raw).trim();
  const tooLong = text.length > MAX_MESSAGE_LENGTH && [...text].length > MAX_MESSAGE_LENGTH;
  if (!tooLong) {
    const masked = maskSecrets(text);
    if (!markdown) return { text: masked };
    if (masked === text) return { text, markdown: maskSecrets(cleanText(markdown)) };
    // Marks in the middle of a secret would hide it from the masking, so such a message loses its formatting.
    return { text: withoutStruck(masked) };
  }
  // Masked before the final cut, which could leave half of a secret unrecognisable.
  return { text: head(maskSecrets(head(text, 10 * KEPT_OF_TOO_LONG)), KEPT_OF_TOO_LONG), tooLong };
}

/** Stores each message once, however many copies arrive, and wakes a worker for it. */
export class Inbox implements Intake {
  private readonly options: InboxOptions;
  private lastFailure: { reason: string; at: number } | null = null;

  constructor(options: InboxOptions) {
    this.options = options;
  }

  /** Null for a copy, and for a message that is not for the bot. With `atOnce`, nothing is made to wait. */
  async accept(arrived: IncomingMessage, { atOnce = false } = {}): Promise<Accepted | null> {
    try {
      const accepted = await inSpan("receive", null, () => this.receive(arrived, atOnce));
      if (accepted) this.lastFailure = null;
      return accepted;
    } catch (error) {
      if (isOutOfResources(error)) this.lastFailure = { reason: errorText(error), at: performance.now() };
      throw error;
    }
  }

  /** A full disk may still have room for a probe, so a real message's failure counts too, for a while. */
  problem(): string | null {
    const { reason, at } = this.lastFailure ?? {};
    return at && performance.now() - at < FAILURE_COUNTS_MS
      ? `a message could not be stored: ${reason}`
      : null;
  }

  private async receive(arrived: IncomingMessage, atOnce: boolean): Promise<Accepted | null> {
    const { db, readdress, admit, wake, log } = this.options;
    const { text, markdown, ...rest } = arrived.content;
    const received = await readdress({
      ...arrived,
      content: cleanJson({ ...rest, ...storableText(text, markdown) }),
    });
    const admission = await admit(received);
    if (!admission) return null;
    if ("silentBecause" in admission) {
      await this.leaveUnread(received, admission);
      return null;
    }
    const { conversationId, settled, storedAs } = admission;
    const message = { ...received, ...storedAs };
    if (settled) {
      await transaction(db, async (tx) => {
        if (await storeSilent(tx, message, admission, settled.reason)) await settled.run(tx);
      });
      return null;
    }
    const messageId = atOnce
      ? await storePending(db, message, admission)
      : await this.storePaced(message, admission);
    if (!messageId) return null;
    faultPoint("stored");
    metrics.messages.inc({ platform: message.place.platform });
    log.info({ message: messageId, conversation: conversationId }, "Stored");
    // The message is safe, so its acknowledgement need not wait for the queue.
    void wake(admission.isQuick ? "quick" : "turn", conversationId);
    return { messageId, conversationId };
  }

  private async leaveUnread(message: IncomingMessage, { silentBecause, first }: Unread): Promise<void> {
    const { db } = this.options;
    if (!first) return void (await storeUnread(db, message, silentBecause));
    await transaction(db, async (tx) => {
      await first(tx);
      await storeUnread(tx, message, silentBecause);
    });
  }

  async edit(key: string, text: string, markdown?: string): Promise<void> {
    await this.options.db.query(
      "update inbox set content = content - 'tooLong' - 'markdown' || $2 where key = $1 and status = 'pending' and turn_id is null",
      [key, storableText(text, markdown)],
    );
  }

  joined(channel: Address): Promise<void> {
    return this.options.onJoined(channel);
  }

  channelChanged(channel: Address, change: ChannelChange): Promise<void> {
    return this.options.onChannelChanged(channel, change);
  }

  async retract(key: string): Promise<void> {
    const { db, onDeleted } = this.options;
    await db.query(
      `update inbox set status = 'silent', reason = 'deleted by its writer', content = '{"text": ""}'
       where key = $1 and status = 'pending' and turn_id is null`,
      [key],
    );
    // A turn's request is its last message. Any before it only lead in.
    const begun = await maybeOne<{ turn_id: string }>(
      db,
      `select turn_id from inbox as deleted
       where key = $1 and id = (select max(id) from inbox where turn_id = deleted.turn_id)`,
      [key],
    );
    if (begun) await onDeleted(begun.turn_id);
  }

  /** Null for a copy. */
  private async storePaced(message: IncomingMessage, admitted: Admitted): Promise<string | null> {
    const { db, pacer } = this.options;
    // Most messages need no pacing, and are stored in one statement.
    if (!admitted.isLeadIn) {
      const id = await storeIfUnderLimit(db, message, admitted, pacer.limits.messagesAMinute);
      if (id) return id;
    }
    return transaction(db, async (tx) => {
      const id = await storePending(tx, message, admitted);
      if (id) await pacer.pace(tx, id, message.sender, admitted);
      return id;
    });
  }
}
