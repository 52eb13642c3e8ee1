import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../infra/time.ts";
import type { Answer, Service } from "./request.ts";
import { TrackerError } from "./tracker.ts";

/** When the answer was given, by the vendor's clock, since ours may be wrong. */
export function vendorTime({ headers }: Answer): number {
  return Date.parse(headers.get("date") ?? "") || Date.now();
}

function retryAfterMs(answer: Answer): number {
  const value = answer.headers.get("retry-after") ?? "";
  return /^[\d.]+$/.test(value) ? Number(value) * SECOND_MS : Date.parse(value) - vendorTime(answer);
}

/** `resetAt` is when the vendor says the allowance is renewed, in epoch ms. `Retry-After` counts before it. */
export function rateLimited({ name }: Service, answer: Answer, resetAt: number | null): TrackerError {
  const untilReset = resetAt ? resetAt - vendorTime(answer) : Number.NaN;
  const askedMs = [retryAfterMs(answer), untilReset].find(Number.isFinite) ?? MINUTE_MS;
  return new TrackerError(
    "limited",
    `${name} has had too many calls with this token. If this is frequent, poll less often or give Deskhand an account of its own.`,
    // No vendor's allowance runs for longer than an hour.
    Math.min(Math.max(askedMs, SECOND_MS), HOUR_MS),
  );
}
