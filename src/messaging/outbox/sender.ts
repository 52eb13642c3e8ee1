import type { Adapters } from "../../domain/adapter.ts";
import {
  type Adapter,
  type Attempt,
  type Destination,
  PlatformUnavailable,
  type SendFailure,
  type SendResult,
} from "../../domain/adapter.ts";
import type { Directory } from "../../domain/directory.ts";
import { failClosed } from "../../domain/directory.ts";
import type { Guard, Post } from "../../domain/post.ts";
import { type Reply, say } from "../../domain/reply.ts";
import { errorText } from "../../domain/text.ts";
import type { Log } from "../../infra/log.ts";
import { metrics } from "../../infra/metrics.ts";
import type { Database, Transaction } from "../../infra/postgres/database.ts";
import { transaction } from "../../infra/postgres/database.ts";
import type { Wake } from "../../infra/queue.ts";
import { reached } from "../../infra/steps.ts";
import { backoffMs, DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../infra/time.ts";
import { inSpan } from "../../infra/tracing.ts";
import { loadFile } from "../files.ts";
import { Lease } from "../lease.ts";
import { copyToMembers } from "./groups.ts";
import * as outbox from "./store.ts";

/** How long a reply waits to learn whether its card, or its private half, got through. */
const NOTICE_WAIT_MS = 10 * SECOND_MS;
/** A post whose outcome is unknown may still be on its way, so the read-back is not hurried. */
const READ_BACK_DELAY_MS = 2 * SECOND_MS;
const GIVE_UP_AFTER_MS = 3 * DAY_MS;
/** After these failures, a read-back that cannot be made counts as "not found". */
const FAILURES_TO_READ_BACK = 6;
/** A restore has many posts read back at once, and so may run into a rate limit for minutes. */
const RESTORED_READ_BACK_MS = 10 * MINUTE_MS;
/** After this, readers that cannot be checked count as "not cleared". A shorter outage spoils no answer. */
const CLEARANCE_WAIT_MS = HOUR_MS;
const READERS_CHANGED = "who can read that place has changed";

/** A post that has been given up on. */
export interface FailedPost extends Pick<Post, "kind" | "to"> {
  id: string;
  fileId: string | null;
  receipt: object | null;
  /** How often it has been refused before. */
  refusals: number;
}

/** What becomes of posts. Each is called in the transaction that records the outcome. */
export interface DeliveryListener {
  /** Only for a post with a receipt. */
  onDelivered(tx: Transaction, receipt: object): Promise<void>;
  onFailed(tx: Transaction, post: FailedPost, reason: string): Promise<void>;
}

export interface SenderOptions {
  db: Database;
  adapters: Adapters;
  /** Who can read a guarded post's place now, in the form of the guard's own `audienceKey`. */
  currentReaders(directory: Directory, guard: Guard): Promise<string>;
  listener: DeliveryListener;
  wake: Wake;
  log: Log;
  leaseMs: number;
}

/** `sent` and `next` go on with the lane; a number leaves it, paused for that many milliseconds. */
type Step = "sent" | "next" | number;

/** Posts the outbox in order. It is the only layer that retries. */
export class Sender {
  private readonly options: SenderOptions;

  constructor(options: SenderOptions) {
    this.options = options;
  }

  /** Sends what waits in the lane of this post. */
  async drain(postId: string): Promise<void> {
    const { db, adapters, leaseMs } = this.options;
    let step: Step = "next";
    while (typeof step === "string") {
      const row = await outbox.takeNextInLane(db, postId, [...adapters.keys()], leaseMs);
      const adapter = row && adapters.get(row.to.platform);
      if (!row || !adapter) return;
      const lease = new Lease(db, "outbox", row, leaseMs);
      try {
        step = await inSpan("post", row.trace, () =>
          this.deliver(adapter, row).catch((error) =>
            this.fail(row, { outcome: "unknown", reason: errorText(error) }),
          ),
        );
      } finally {
        await (step === "sent" ? lease.stopRenewing() : lease.release(step === "next" ? 0 : step));
      }
      // The post that this one waited for may have finished, and sent its wake-up, while we held the lease.
      if (step === 0 && (await this.closingLines(row))) step = "next";
    }
  }

  /** Sends what can be sent right now, without the queue: all of it, or one conversation's. */
  async flush(conversationId: string | null = null): Promise<void> {
    for (const id of await outbox.waitingIds(this.options.db, conversationId)) await this.drain(id);
  }

  private async deliver(adapter: Adapter, row: outbox.OutboxRow): Promise<Step> {
    const { db, leaseMs } = this.options;
    // Its card is ahead of it in the lane, and so has been refused. A card that is posted again is written afresh.
    if (row.underPostId !== null && row.under === null) {
      await (row.kind === "update"
        ? outbox.markDropped(db, row)
        : outbox.markFailed(db, row, "its card was not posted"));
      await this.wakeDependants(row);
      return "next";
    }
    if (await this.splitIfToGroup(adapter, row)) return "next";
    const closing = await this.closingLines(row);
    if (!closing) return 0;
    const body = [...row.body, ...closing.map(({ text }) => say(text))];
    const to: Destination = row.under && "channel" in row.to ? { ...row.to, thread: row.under } : row.to;
    // A card is rewritten in place, and so must stay one post.
    const split = adapter.paginate(body);
    const pages = row.kind === "card" || row.kind === "update" ? [split.flat()] : split;

    for (const [index, page] of pages.entries()) {
      if (index < row.pagesSent) continue;
      const isFirstToGo = index === row.pagesSent;
      const attempt = {
        marker: `${row.marker}.${index}`,
        isRepeat: isFirstToGo && row.inFlightSince !== null,
      };
      let postId = await this.readBack(adapter, row, to, attempt);
      if (postId === null && row.guard && !(await this.isCleared(adapter, row, row.guard))) {
        if (row.receipt) return this.fail(row, { outcome: "refused", reason: READERS_CHANGED });
        await outbox.withhold(db, row);
        return "next";
      }
      const renewedAt = performance.now();
      if (!(await outbox.markInFlight(db, row, isFirstToGo ? closing : [], leaseMs))) return "next";
      if (postId === null) {
        // This process may have been frozen since, and another have posted in its place.
        if (performance.now() - renewedAt > leaseMs / 2) return "next";
        const result = await this.transmit(adapter, row, to, page, attempt);
        if (result.outcome !== "sent") return this.fail(row, result);
        reached("posted");
        postId = result.postId;
      }
      await this.recordPage(row, postId, index === pages.length - 1);
    }
    metrics.posts.inc({ platform: adapter.platform, outcome: "sent" });
    this.options.log.info({ post: row.id, kind: row.kind }, "Posted");
    await this.wakeDependants(row);
    return "sent";
  }

  /** A group cannot be written to, but its members can. False for any other post. */
  private async splitIfToGroup(adapter: Adapter, row: outbox.OutboxRow): Promise<boolean> {
    const members = row.kind === "alert" && "user" in row.to && (await adapter.groupMembers(row.to.user));
    if (!members) return false;
    const copies = await transaction(this.options.db, (tx) => copyToMembers(tx, row, members));
    await Promise.all(copies.map((id) => this.options.wake("post", id)));
    return true;
  }

  private async transmit(
    adapter: Adapter,
    row: outbox.OutboxRow,
    to: Destination,
    page: Reply,
    attempt: Attempt,
  ): Promise<SendResult> {
    if (row.kind === "update" && row.under && adapter.update) return adapter.update(to, row.under, page);
    const file = row.fileId === null ? null : await loadFile(this.options.db, row.fileId);
    if (!file || !adapter.sendFile) return adapter.send(to, page, attempt);
    const result = await adapter.sendFile(to, file, attempt);
    // A file is never dropped silently. One that was for the asker fails, and staff hear of that.
    return result.outcome === "refused" && row.kind === "note"
      ? adapter.send(
          to,
          [
            say(
              `I have ${file.name}, but couldn't post it here (${result.reason}). \`deskhand file ${row.fileId}\` saves it.`,
            ),
          ],
          attempt,
        )
      : result;
  }

  /** Words each notice by whether the post that it speaks of got through. Null while one of those may yet do so. */
  private async closingLines({ notices, ageMs }: outbox.OutboxRow): Promise<outbox.ClosingLine[] | null> {
    const states = await outbox.statesOf(
      this.options.db,
      notices.map(({ postId }) => postId),
    );
    const undecided = states.some(
      ({ status, platform }) => status === "pending" && this.options.adapters.has(platform),
    );
    if (undecided && ageMs < NOTICE_WAIT_MS) return null;
    const sent = new Set(states.filter(({ status }) => status === "sent").map(({ id }) => id));
    return notices.map(({ postId, ifSent, otherwise, isAboutAnswer = false }) => ({
      text: sent.has(postId) ? ifSent : otherwise,
      isAboutAnswer,
    }));
  }

  /** The platform's id for this page, if an earlier attempt posted it, or the database that a restore replaced. */
  private async readBack(
    adapter: Adapter,
    row: outbox.OutboxRow,
    to: Destination,
    { marker, isRepeat }: Attempt,
  ): Promise<string | null> {
    const since = row.maybeSentSince ?? (isRepeat ? row.inFlightSince : null);
    if (!since || row.kind === "update") return null;
    const hasTriedEnough =
      row.failures >= FAILURES_TO_READ_BACK && (!row.maybeSentSince || row.ageMs >= RESTORED_READ_BACK_MS);
    return adapter.findSent(to, marker, since).catch((error) => {
      // In the end a possible double is better than a possible loss.
      if (error instanceof PlatformUnavailable && hasTriedEnough) return null;
      throw error;
    });
  }

  private async isCleared(adapter: Adapter, row: outbox.OutboxRow, guard: Guard): Promise<boolean> {
    const directory = row.ageMs >= CLEARANCE_WAIT_MS ? failClosed(adapter) : adapter;
    return (await this.options.currentReaders(directory, guard)) === guard.audienceKey;
  }

  private async recordPage(row: outbox.OutboxRow, postId: string, isLast: boolean): Promise<void> {
    const { db, listener } = this.options;
    const { receipt } = row;
    if (!isLast || !receipt) return void (await outbox.markPageSent(db, row, postId, isLast));
    await transaction(db, async (tx) => {
      if (await outbox.markPageSent(tx, row, postId, isLast)) await listener.onDelivered(tx, receipt);
    });
  }

  private async fail(row: outbox.OutboxRow, result: SendFailure): Promise<Step> {
    const { db, listener, log } = this.options;
    const { outcome, reason } = result;
    metrics.posts.inc({ platform: row.to.platform, outcome });
    if (outcome !== "refused" && row.ageMs < GIVE_UP_AFTER_MS) {
      await outbox.markAttemptFailed(db, row, reason, outcome === "unknown" || row.inFlightSince !== null);
      log.warn({ post: row.id, outcome, reason }, "A post did not go through and will be tried again");
      const backoff = backoffMs(row.failures + 1);
      return result.outcome === "unknown"
        ? Math.max(backoff, READ_BACK_DELAY_MS)
        : Math.max(result.afterMs ?? backoff, 1);
    }
    await transaction(db, async (tx) => {
      if (await outbox.markFailed(tx, row, reason)) await listener.onFailed(tx, row, reason);
    });
    log.error(
      { post: row.id, kind: row.kind, to: row.kind === "mail" ? undefined : row.to, reason },
      "A post could not be delivered",
    );
    await this.wakeDependants(row);
    return "next";
  }

  private async wakeDependants({ kind, to, conversationId }: outbox.OutboxRow): Promise<void> {
    const nothingWaitsForIt = kind === "update" || (kind === "reply" && "channel" in to);
    if (conversationId === null || nothingWaitsForIt) return;
    const waiting = await outbox.waitingIds(this.options.db, conversationId);
    await Promise.all(waiting.map((id) => this.options.wake("post", id)));
  }
}
