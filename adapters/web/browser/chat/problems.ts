import { Refused } from "../server.ts";

/** A proxy answers with a page of its own, which is nothing to show. */
function causeOf(error: unknown): string {
  if (error instanceof Refused && error.status === 413) return "It is too large.";
  if (error instanceof Refused && /^[^<]+$/.test(error.message)) return error.message;
  return navigator.onLine ? "Support cannot be reached just now." : "You are offline.";
}

export interface Trouble {
  text: string;
  /** The sign-in has ended, which only a new one mends. */
  isFinal: boolean;
}

export function troubleOf(error: unknown): Trouble {
  return { text: causeOf(error), isFinal: error instanceof Refused && error.status === 401 };
}
