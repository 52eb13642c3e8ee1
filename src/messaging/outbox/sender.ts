import type { Adapter } from "../../domain/adapter.ts";
import { inSpan } from "../../infra/tracing.ts";
import { Lease } from "../lease.ts";
import { postsAwaiting } from "./conditional-lines.ts";
import { Delivery, type DeliveryResult } from "./delivery.ts";
import { type LeasedPost, pendingPostIds, takeNextInChannel } from "./scheduling.ts";
import type { SenderOptions } from "./sender-options.ts";

/** A timer can fire a little early, and would then find the channel still paused. */
const TIMER_MARGIN_MS = 5;

/** Posts the outbox, a channel at a time. It is the only layer that retries. */
export class Sender {
  private readonly options: SenderOptions;

  constructor(options: SenderOptions) {
    this.options = options;
  }

  /** Sends what waits for the channel of this post, until nothing can go or an attempt fails. */
  async drain(postId: string): Promise<void> {
    const { db, adapters, wake, leaseMs } = this.options;
    for (;;) {
      const post = await takeNextInChannel(db, postId, [...adapters.keys()], leaseMs);
      const adapter = post && adapters.get(post.to.platform);
      if (!post || !adapter) return;
      const result = await this.deliver(adapter, post);
      if (result.status === "paused") {
        // The sweeper would come up to half a second late, and so waste much of a busy channel's allowance.
        if (result.isRateLimited)
          setTimeout(() => wake("post", post.id), result.pauseMs + TIMER_MARGIN_MS).unref();
        // The channel's other posts go on in a new job. In an outage this one would never end, nor let the process stop.
        return wake("post", post.id);
      }
      if (result.status !== "pending")
        await Promise.all((await postsAwaiting(db, post.id)).map((id) => wake("post", id)));
    }
  }

  /** Sends what can be sent right now, without the queue: all of it, or one conversation's. */
  async flush(conversationId: string | null = null): Promise<void> {
    for (const id of await pendingPostIds(this.options.db, conversationId)) await this.drain(id);
  }

  private async deliver(adapter: Adapter, post: LeasedPost): Promise<DeliveryResult> {
    const lease = new Lease(this.options.db, "outbox", post, this.options.leaseMs);
    let result: DeliveryResult = { status: "pending" };
    try {
      result = await inSpan("post", post.trace, () => new Delivery(this.options, adapter, post).run());
      return result;
    } finally {
      if (result.status === "sent") await lease.stopRenewing();
      else await lease.release(result.status === "paused" ? result.pauseMs : 0);
    }
  }
}
