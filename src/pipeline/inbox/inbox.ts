import type { Desk, Transact } from "../../desk/desk.ts";
import { takeOver } from "../../desk/ownership.ts";
import type { Intake } from "../../domain/adapter.ts";
import { type Content, type IncomingMessage, MAX_MESSAGE_LENGTH } from "../../domain/message.ts";
import type { Person } from "../../domain/people.ts";
import { maskSecrets } from "../../domain/secrets.ts";
import { cleanJson, cleanText, errorText, head } from "../../domain/text.ts";
import type { Agent } from "../../domain/turn.ts";
import { metrics } from "../../infra/metrics.ts";
import { maybeOne, type Sql } from "../../infra/postgres/database.ts";
import type { Wake } from "../../infra/queue.ts";
import { reached } from "../../infra/steps.ts";
import { SECOND_MS, within } from "../../infra/time.ts";
import { currentTrace, inSpan } from "../../infra/tracing.ts";
import { type Filed, fileMessage } from "./filing.ts";
import { isCalm, pace } from "./pacing.ts";

const KEPT_OF_TOO_LONG = 500;
/** Well inside the time that a platform allows for an acknowledgement. */
const IDENTIFY_LIMIT_MS = SECOND_MS;
/** It must lapse, since a process that is not ready is sent no message that could clear it. */
const FAILURE_COUNTS_MS = 30 * SECOND_MS;

export interface Accepted {
  messageId: string;
  conversationId: string;
}

export interface InboxParts {
  desk: Desk;
  agent: Agent;
  transact: Transact;
  wake: Wake;
}

/** Postgres's classes of error for a lack of disk or memory, and for a failing disk. */
function isOutOfResources(error: unknown): boolean {
  return /^5[38]/.test((error as { code?: string }).code ?? "");
}

function storableText(raw: string): Pick<Content, "text" | "tooLong"> {
  const text = cleanText(raw).trim();
  const tooLong = text.length > MAX_MESSAGE_LENGTH && [...text].length > MAX_MESSAGE_LENGTH;
  if (!tooLong) return { text: maskSecrets(text) };
  // Masked before the final cut, which could leave half of a secret unrecognisable.
  return { text: head(maskSecrets(head(text, 10 * KEPT_OF_TOO_LONG)), KEPT_OF_TOO_LONG), tooLong };
}

/** Returns the new row's id; null for a copy, or when `calmBelow` is given and the message needs pacing.
 * A message that was not for the bot comes again when an edit adds the mention. */
async function store(
  sql: Sql,
  message: IncomingMessage,
  filed: Filed | null,
  silentBecause: string | null,
  calmBelow?: number,
): Promise<string | null> {
  const { key, sender, content, startsThread, sentAt } = message;
  const { place, addressee } = filed ?? message;
  const stored = await maybeOne<{ id: string }>(
    sql,
    `insert into inbox (key, conversation_id, sender, place, content, addressee, starts_thread, status, reason, sent_at, trace)
     select $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11 where $12::int is null or ${isCalm("$3", "$12")}
     on conflict (key) do update
       set conversation_id = excluded.conversation_id, content = excluded.content, addressee = excluded.addressee,
           status = excluded.status, reason = null
       where inbox.conversation_id is null and excluded.addressee = 'bot'
     returning id`,
    [
      key,
      filed?.conversationId,
      sender,
      place,
      filed ? content : { text: "" },
      addressee,
      startsThread,
      silentBecause ? "silent" : "pending",
      silentBecause,
      sentAt,
      currentTrace(),
      calmBelow,
    ],
  );
  return stored?.id ?? null;
}

/** Stores each message once, however many copies arrive, and wakes a worker for it. */
export class Inbox implements Intake {
  private readonly parts: InboxParts;
  private lastFailure: { reason: string; at: number } | null = null;

  constructor(parts: InboxParts) {
    this.parts = parts;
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
    const { desk, agent, transact, wake } = this.parts;
    const message = {
      ...arrived,
      content: cleanJson({ ...arrived.content, ...storableText(arrived.content.text) }),
    };
    const filing = await fileMessage(desk.db, message);
    const staff = "silentBecause" in filing ? null : await this.staffTakingOver(message, filing);

    if ("silentBecause" in filing || (filing.isPassingTalk && !staff)) {
      await store(
        desk.db,
        message,
        null,
        "silentBecause" in filing ? filing.silentBecause : "not addressed to the bot",
      );
      return null;
    }
    const { conversationId } = filing;
    const isLeadIn = !staff && agent.gist(message.content) === "lead_in";
    // Most messages need no pacing, and are stored in one statement.
    const unpaced =
      !staff &&
      !isLeadIn &&
      (await store(desk.db, message, filing, null, desk.policy.flood.messages_a_minute));
    const messageId =
      unpaced ||
      (await transact(async (work) => {
        const id = await store(work.sql, message, filing, staff && "staff talking to the asker");
        // Here, not in a turn: the turn in hand may be about to talk over them.
        if (id && staff) await takeOver(desk, work, conversationId, message.place, staff);
        else if (id && !atOnce) await pace(desk, work, id, message.sender, filing, isLeadIn);
        return id;
      }));
    if (!messageId || staff) return null;
    reached("stored");
    metrics.messages.inc({ platform: message.place.platform });
    desk.log.info({ message: messageId, conversation: conversationId }, "Stored");
    // The message is safe, so its acknowledgement need not wait for the queue.
    void wake("turn", conversationId);
    return { messageId, conversationId };
  }

  async edit(key: string, text: string): Promise<void> {
    await this.parts.desk.db.query(
      "update inbox set content = content - 'tooLong' || $2 where key = $1 and status = 'pending' and turn_id is null",
      [key, storableText(text)],
    );
  }

  async retract(key: string): Promise<void> {
    await this.parts.desk.db.query(
      `update inbox set status = 'silent', reason = 'deleted by its writer', content = '{"text": ""}'
       where key = $1 and status = 'pending' and turn_id is null`,
      [key],
    );
  }

  /** The sender, if they are staff writing in an asker's conversation. If the platform is slow to say, their turn finds out. */
  private async staffTakingOver(
    { sender, place }: IncomingMessage,
    { startedBy }: Filed,
  ): Promise<Person | null> {
    const { adapters, identity } = this.parts.desk;
    const adapter = adapters.get(place.platform);
    if (!adapter || startedBy === undefined || startedBy === sender) return null;
    const both = Promise.all([
      identity.staffMember(adapter, sender),
      identity.staffMember(adapter, startedBy),
    ]);
    const [writer, starter] = await within(IDENTIFY_LIMIT_MS, both).catch(() => []);
    return starter ? null : (writer ?? null);
  }
}
