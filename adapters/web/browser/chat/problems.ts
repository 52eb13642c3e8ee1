import { Refused } from "../server.ts";

/** A proxy answers with a page of its own, which is nothing to show. */
export function causeOf(error: unknown): string {
  if (error instanceof Refused && error.status === 413) return "It is too large.";
  if (error instanceof Refused && /^[^<]+$/.test(error.message)) return error.message;
  return navigator.onLine ? "Support cannot be reached just now." : "You are offline.";
}

export function isSignedOut(error: unknown): boolean {
  return error instanceof Refused && error.status === 401;
}
