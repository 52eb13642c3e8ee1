import type { SendFailure } from "../../domain/adapter.ts";
import { backoffMs, DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../infra/time.ts";
import type { LeasedPost } from "./scheduling.ts";

// When a post that did not go through is tried again, and for how long.

const GIVE_UP_AFTER_MS = 3 * DAY_MS;
/** An upload cannot be read back, so each try may leave a copy. It also holds up its thread. */
const MAX_UPLOAD_TRIES = 3;
/** A post whose outcome is unknown may still be on its way, so the read-back is not hurried. */
const READ_BACK_DELAY_MS = 2 * SECOND_MS;
const FAILURES_TO_READ_BACK = 6;
/** A restore has many posts read back at once, and so may run into a rate limit for minutes. */
const RESTORED_READ_BACK_MS = 10 * MINUTE_MS;
/** A shorter outage spoils no answer. */
const AUDIENCE_WAIT_MS = HOUR_MS;

export function isRateLimit(failure: SendFailure): boolean {
  return failure.outcome === "retry" && failure.afterMs !== undefined;
}

export function givesUpPost(post: LeasedPost, failure: SendFailure): boolean {
  return failure.outcome === "refused" || post.ageMs >= GIVE_UP_AFTER_MS;
}

export function givesUpUpload(post: LeasedPost, failure: SendFailure): boolean {
  return (
    failure.outcome === "refused" || (!isRateLimit(failure) && post.uploadFailures + 1 >= MAX_UPLOAD_TRIES)
  );
}

export function pauseAfter(post: LeasedPost, failure: SendFailure): number {
  if (failure.outcome === "retry" && failure.afterMs) return failure.afterMs;
  const backoff = backoffMs(post.failures + 1);
  return failure.outcome === "unknown" ? Math.max(backoff, READ_BACK_DELAY_MS) : backoff;
}

/** From then on, a read-back that cannot be made counts as "not found": a possible double beats a possible loss. */
export function givesUpReadBack({ failures, maybeSentSince, ageMs }: LeasedPost): boolean {
  return failures >= FAILURES_TO_READ_BACK && (!maybeSentSince || ageMs >= RESTORED_READ_BACK_MS);
}

/** From then on, readers who cannot be looked up count as the wrong readers. */
export function givesUpAudienceLookUp({ ageMs }: LeasedPost): boolean {
  return ageMs >= AUDIENCE_WAIT_MS;
}
