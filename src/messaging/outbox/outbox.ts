import { directTo } from "../../domain/adapter.ts";
import type { Address } from "../../domain/people.ts";
import type { Post } from "../../domain/post.ts";
import type { Reply } from "../../domain/reply.ts";
import { say } from "../../domain/reply.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import type { Wake } from "../../infra/queue.ts";
import { dropAnswers, releaseHeld, repost } from "./recall.ts";
import { enqueue } from "./store.ts";

/** The way out. A post is stored in the caller's transaction, and its sender is woken after the commit. */
export class Outbox {
  private readonly wake: Wake;

  constructor(wake: Wake) {
    this.wake = wake;
  }

  /** Returns the post's id. */
  async post(tx: Transaction, post: Post): Promise<string> {
    const id = await enqueue(tx, post);
    if (!post.held) this.sendAfterCommit(tx, [id]);
    return id;
  }

  /** Writes to each of these people directly. The sender finds a group's members, so that no lock is held meanwhile. */
  async alert(tx: Transaction, people: Address[], text: string): Promise<void> {
    for (const person of new Set(people))
      await this.post(tx, { kind: "alert", conversationId: null, to: directTo(person), body: [say(text)] });
  }

  /** Drops the bot's unsent answers in these conversations, but not what they report as done. */
  async dropAnswers(tx: Transaction, conversationIds: string[]): Promise<void> {
    this.sendAfterCommit(tx, await dropAnswers(tx, conversationIds));
  }

  /** Lets held posts go, the first with other words if given. False when a takeover has dropped them. */
  async release(tx: Transaction, postIds: string[], body?: Reply): Promise<boolean> {
    const released = await releaseHeld(tx, postIds, body);
    this.sendAfterCommit(tx, released);
    return released.length > 0;
  }

  /** Tries a failed post again as it now reads, and then those that were to go under it. */
  async repost(tx: Transaction, postId: string, post: Post): Promise<void> {
    await repost(tx, postId, post);
    this.sendAfterCommit(tx, [postId]);
  }

  private sendAfterCommit(tx: Transaction, postIds: string[]): void {
    for (const id of postIds) tx.afterCommit(() => this.wake("post", id));
  }
}
