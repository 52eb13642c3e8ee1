import type { Topic } from "../../src/domain/changes.ts";
import type { Named } from "./inbox-types.ts";

/** An event of `GET /console/api/events`. It says what to load again, and holds no records. */
export type ConsoleEvent =
  /** The first event, and the one after any gap. Anything may have changed. */
  | { type: "ready" }
  /** `ids` is null when they are many, or unknown. */
  | { type: "changed"; topic: Topic; ids: string[] | null }
  /** A colleague is writing on a ticket, or has stopped. It lapses after `ANSWERING_MS`. */
  | { type: "answering"; ticketId: number; person: Named; isAnswering: boolean }
  /** A colleague has given the reader a ticket, or acted on one that they had claimed. Of an action on many, it names the first. */
  | { type: "told"; ticketId: number; text: string }
  /** The service has lost the database, and hears of no changes until the next `ready`. */
  | { type: "interrupted" }
  | { type: "signed_out" };

export const ANSWERING_MS = 30_000;

/** While nothing changes, a stream carries only a comment this often, so that no proxy closes it. */
export const KEEP_ALIVE_MS = 50_000;
