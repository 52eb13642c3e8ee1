import type { Adapters } from "../../domain/adapter.ts";
import type { Directory } from "../../domain/directory.ts";
import type { Guard } from "../../domain/post.ts";
import type { Log } from "../../infra/log.ts";
import type { Database, Transaction } from "../../infra/postgres/database.ts";
import type { Wake } from "../../infra/queue.ts";
import type { LeasedPost } from "./scheduling.ts";

/** A post that has been given up on. */
export type FailedPost = Pick<
  LeasedPost,
  | "id"
  | "kind"
  | "to"
  | "body"
  | "fileId"
  | "deliveryRef"
  | "refusals"
  | "isPressing"
  | "underPostId"
  | "underPlatformId"
>;

/** What becomes of posts. Each is called in the transaction that records the outcome. */
export interface DeliveryListener {
  /** Takes the listener's own locks, which come before the post's. */
  lock(tx: Transaction, deliveryRef: object): Promise<unknown>;
  /** Only for a post with a `deliveryRef`. */
  onDelivered(tx: Transaction, deliveryRef: object): Promise<void>;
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
