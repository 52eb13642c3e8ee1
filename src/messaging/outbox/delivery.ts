import {
  type Adapter,
  type Destination,
  PlatformUnavailable,
  RateLimited,
  type SendAttempt,
  type SendFailure,
  type SendResult,
  type Stream,
} from "../../domain/adapter.ts";
import { failClosed, whenUnavailable } from "../../domain/directory.ts";
import { audienceKey } from "../../domain/people.ts";
import { type Reply, say } from "../../domain/reply.ts";
import { errorText } from "../../domain/text.ts";
import { metrics } from "../../infra/metrics.ts";
import { transaction } from "../../infra/postgres/database.ts";
import { faultPoint } from "../../infra/steps.ts";
import { statesOf } from "./card-posts.ts";
import type { ClosingLine } from "./conditional-lines.ts";
import { decideLines, holdCorrections } from "./conditional-lines.ts";
import { copyToMembers } from "./groups.ts";
import { type Page, pagesOf } from "./pages.ts";
import * as progress from "./progress.ts";
import * as retries from "./retries.ts";
import { isSuperseded, type LeasedPost } from "./scheduling.ts";
import type { SenderOptions } from "./sender-options.ts";

const READERS_CHANGED = "who can read that place has changed";

export type DeliveryResult =
  | { status: "sent" | "failed" | "dropped" }
  /** It has been changed, or taken from this sender, or must wait for another post. */
  | { status: "pending" }
  | { status: "paused"; pauseMs: number; isRateLimited: boolean };

function unknownOutcome(error: unknown): SendFailure {
  return { outcome: "unknown", reason: errorText(error) };
}

/** One attempt at one leased post. */
export class Delivery {
  private readonly options: SenderOptions;
  private readonly adapter: Adapter;
  private readonly post: LeasedPost;
  private readonly to: Destination;

  constructor(options: SenderOptions, adapter: Adapter, post: LeasedPost) {
    const { to, underPlatformId } = post;
    this.options = options;
    this.adapter = adapter;
    this.post = post;
    this.to = underPlatformId && "channel" in to ? { ...to, thread: underPlatformId } : to;
  }

  async run(): Promise<DeliveryResult> {
    try {
      return (await this.endUnsent()) ?? (await this.sendPages());
    } catch (error) {
      if (!(error instanceof RateLimited)) return this.onFailure(unknownOutcome(error));
      // The limit is on a look-up, so the channel's other posts can go on.
      const failure: SendFailure = { outcome: "retry", reason: error.message, afterMs: error.afterMs };
      return this.retryLater(failure, { pausesChannel: false });
    }
  }

  /** Ends a post that cannot or need not be sent as it is. Null for any other. */
  private async endUnsent(): Promise<DeliveryResult | null> {
    const { adapter, post } = this;
    const { db, wake } = this.options;
    // Nothing is chosen while its card waits, so that card has failed. If it is posted again, it is written afresh.

    const lacksCard = post.underPostId !== null && post.underPlatformId === null;
    // It may have been posted again since this post was chosen.
    const [card] = lacksCard && post.underPostId ? await statesOf(db, [post.underPostId]) : [];
    if (card?.status === "pending") return { status: "pending" };
    if (post.kind === "update" && (lacksCard || (!post.deliveryRef && (await isSuperseded(db, post))))) {
      await progress.markDropped(db, post);
      return { status: "dropped" };
    }
    if (lacksCard) {
      await progress.markFailed(db, post, "its card was not posted");
      return { status: "failed" };
    }
    // A group cannot be written to, but its members can.
    const members = post.kind === "alert" && "user" in post.to && (await adapter.groupMembers(post.to.user));
    if (!members) return null;
    const copies = await transaction(db, (tx) => copyToMembers(tx, post, members));
    await Promise.all(copies.map((id) => wake("post", id)));
    return { status: "dropped" };
  }

  private async sendPages(): Promise<DeliveryResult> {
    const { adapter, post } = this;
    const { db, adapters, leaseMs, log } = this.options;
    const closing = await decideLines(db, adapters, post);
    if (!closing) return { status: "pending" };
    const pages = await pagesOf(db, adapter, post, [...post.body, ...closing.map(({ text }) => say(text))]);

    for (const [index, page] of pages.entries()) {
      if (index < post.pagesSent) continue;
      const isFirstToGo = index === post.pagesSent;
      const attempt = {
        marker: `${post.marker}.${index}`,
        isRepeat: isFirstToGo && post.inFlightSince !== null,
      };
      let platformId = await this.readBack(attempt);
      if (platformId === null && !(await this.passesGuard())) {
        if (post.deliveryRef || post.guard?.withheld.length === 0) return this.giveUp(READERS_CHANGED);
        await progress.withhold(db, post, await this.remedyForStaff());
        return { status: "pending" };
      }
      const renewedAt = performance.now();
      if (!(await this.fixWording(isFirstToGo ? closing : []))) return { status: "pending" };
      if (platformId === null) {
        // This process may have been frozen since, and another have posted in its place.
        if (performance.now() - renewedAt > leaseMs / 2) return { status: "pending" };
        const result = await this.transmit(page, attempt, index === 0 ? post.stream : null).catch(
          unknownOutcome,
        );
        if (result.outcome !== "sent")
          return "file" in page ? this.onUploadFailure(result) : this.onFailure(result);
        faultPoint("posted");
        platformId = result.postId;
      }
      await this.recordPage(platformId, index === pages.length - 1);
    }
    metrics.posts.inc({ platform: adapter.platform, outcome: "sent" });
    log.info({ post: post.id, kind: post.kind }, "Posted");
    return { status: "sent" };
  }

  /** Marks the post as on its way, with these closing lines and whatever may have to correct them. */
  private fixWording(closing: ClosingLine[]): Promise<boolean> {
    const { post } = this;
    const { db, leaseMs } = this.options;
    if (!closing.some(({ correction }) => correction))
      return progress.markInFlight(db, post, closing, leaseMs);
    return transaction(db, async (tx) => {
      const isOurs = await progress.markInFlight(tx, post, closing, leaseMs);
      if (isOurs) await holdCorrections(tx, post, closing);
      return isOurs;
    });
  }

  private async transmit(page: Page, attempt: SendAttempt, stream: Stream | null): Promise<SendResult> {
    const { adapter, post, to } = this;
    if ("file" in page) {
      const sending = adapter.sendFile?.(to, page.file, {
        ...attempt,
        mustBeWhole: Boolean(post.deliveryRef),
      });
      return sending ?? { outcome: "refused", reason: "it takes no files" };
    }
    if (stream && adapter.streaming) return adapter.streaming.finish(to, stream, page.words, attempt);
    return post.kind === "update" && post.underPlatformId && adapter.update
      ? adapter.update(to, post.underPlatformId, page.words)
      : adapter.send(to, page.words, attempt);
  }

  /** The platform's id for this page, if an earlier attempt posted it, or the database that a restore replaced. */
  private async readBack({ marker, isRepeat }: SendAttempt): Promise<string | null> {
    const { post } = this;
    const since = post.maybeSentSince ?? (isRepeat ? post.inFlightSince : null);
    if (!since || post.kind === "update") return null;
    return this.adapter.findSent(this.to, marker, since).catch((error) => {
      if (error instanceof PlatformUnavailable && retries.givesUpReadBack(post)) return null;
      throw error;
    });
  }

  private async passesGuard(): Promise<boolean> {
    const { adapter, post } = this;
    if (!post.guard) return true;
    const directory = retries.givesUpAudienceLookUp(post) ? failClosed(adapter) : adapter;
    return (await this.options.currentReaders(directory, post.guard)) === post.guard.audienceKey;
  }

  /** What staff can do to get the details that a post for them is about to lose. */
  private async remedyForStaff(): Promise<Reply> {
    const { guard } = this.post;
    if (guard?.audienceKey !== audienceKey({ kind: "staff" }) || guard.withheld.length === 0) return [];
    const remedy = await this.adapter.readersRemedy?.(guard.place.channel).catch(whenUnavailable(null));
    return remedy ? [say(remedy)] : [];
  }

  private async recordPage(platformId: string, isLast: boolean): Promise<void> {
    const { post } = this;
    const { db, listener } = this.options;
    const { deliveryRef } = post;
    if (!isLast || !deliveryRef) return void (await progress.markPageSent(db, post, platformId, isLast));
    await transaction(db, async (tx) => {
      await listener.lock(tx, deliveryRef);
      if (await progress.markPageSent(tx, post, platformId, isLast))
        await listener.onDelivered(tx, deliveryRef);
    });
  }

  /** A file is never dropped silently. Under a card, words go in its place. Any other fails, and staff hear of that. */
  private async onUploadFailure(failure: SendFailure): Promise<DeliveryResult> {
    const { post } = this;
    const { db, log } = this.options;
    const { outcome, reason } = failure;
    if (!retries.givesUpUpload(post, failure)) {
      if (!retries.isRateLimit(failure)) await progress.countUploadFailure(db, post);
      // Uploads have limits of their own, which must not stop the channel's other posts.
      return this.retryLater(failure, { pausesChannel: false });
    }
    if (post.kind !== "note") return this.giveUp(reason, outcome);
    await progress.abandonUpload(db, post, reason);
    log.warn({ post: post.id, outcome, reason }, "An upload was given up, and its thread is told");
    return { status: "pending" };
  }

  private onFailure(failure: SendFailure): Promise<DeliveryResult> {
    return retries.givesUpPost(this.post, failure)
      ? this.giveUp(failure.reason, failure.outcome)
      : this.retryLater(failure, { pausesChannel: retries.isRateLimit(failure) });
  }

  private async retryLater(
    failure: SendFailure,
    { pausesChannel }: { pausesChannel: boolean },
  ): Promise<DeliveryResult> {
    const { post } = this;
    const { db, log } = this.options;
    const { outcome, reason } = failure;
    metrics.posts.inc({ platform: post.to.platform, outcome });
    const maybePosted = outcome === "unknown" || post.inFlightSince !== null;
    await progress.markAttemptFailed(db, post, {
      reason,
      maybePosted,
      pausesChannel,
      isFailing: !retries.isRateLimit(failure),
    });
    log.warn({ post: post.id, outcome, reason }, "A post did not go through and will be tried again");
    return {
      status: "paused",
      pauseMs: retries.pauseAfter(post, failure),
      isRateLimited: retries.isRateLimit(failure),
    };
  }

  private async giveUp(reason: string, outcome: SendFailure["outcome"] = "refused"): Promise<DeliveryResult> {
    const { post } = this;
    const { db, listener, log } = this.options;
    metrics.posts.inc({ platform: post.to.platform, outcome });
    await transaction(db, async (tx) => {
      if (post.deliveryRef) await listener.lock(tx, post.deliveryRef);
      if (await progress.markFailed(tx, post, reason)) await listener.onFailed(tx, post, reason);
    });
    log.error(
      { post: post.id, kind: post.kind, to: post.kind === "mail" ? undefined : post.to, reason },
      "A post could not be delivered",
    );
    return { status: "failed" };
  }
}
