import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../../../src/infra/time.ts";

/** A length of time in its largest useful unit: "5 min", "3 h", "2 days". */
export function lengthInWords(ms: number): string {
  const length = Math.abs(ms);
  if (length < 90 * MINUTE_MS) return `${Math.max(1, Math.round(length / MINUTE_MS))} min`;
  if (length < 48 * HOUR_MS) return `${Math.round(length / HOUR_MS)} h`;
  return `${Math.round(length / DAY_MS)} days`;
}

function dayOf(time: Date, now: Date): string {
  const year = Math.abs(now.getTime() - time.getTime()) < 180 * DAY_MS ? undefined : "numeric";
  return time.toLocaleDateString([], { day: "numeric", month: "short", year });
}

/** By the reader's clock: "14:05" today, and "3 Jan, 14:05" on another day. */
export function momentInWords(time: Date, now: Date): string {
  const clock = time.toLocaleTimeString([], { timeStyle: "short" });
  return time.toDateString() === now.toDateString() ? clock : `${dayOf(time, now)}, ${clock}`;
}

/** "just now", "5 min ago", and after a week the day. */
export function agoInWords(time: Date, now: Date): string {
  const ms = now.getTime() - time.getTime();
  if (ms < MINUTE_MS) return "just now";
  return ms < 7 * DAY_MS ? `${lengthInWords(ms)} ago` : dayOf(time, now);
}
