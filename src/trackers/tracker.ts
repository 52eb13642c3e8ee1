import type { WebhookRequest } from "../domain/adapter.ts";

// What Deskhand needs of an issue tracker. It creates issues and reads them, and writes nothing else there.

export type IssueState = "open" | "in_progress" | "done" | "cancelled";

export interface Issue {
  /** It stays the same when the issue is moved or renamed. */
  id: string;
  /** What people call it, such as ENG-12 or acme/app#12. */
  key: string;
  url: string;
  title: string;
  state: IssueState;
  /** The tracker's own words for the state, such as "In Review" or "Won't Do". */
  stateName: string;
}

export interface IssueComment {
  id: string;
  author: string;
  /** Plain text, or Markdown as it was written. */
  text: string;
  isByBot: boolean;
}

export interface NewIssue {
  /** A version 4 UUID, stored before the first attempt, by which the issue can be found again. */
  marker: string;
  title: string;
  /** Plain text, which may be a customer's. In the tracker it must mention nobody, and link or close nothing. */
  text: string;
}

export interface Changes {
  /** Issues that may have changed or got a comment. A `stamp` differs from the last one if that has happened again. */
  changed: { id: string; stamp: string }[];
  /** To be given to the next call. */
  cursor: string;
}

/** Each call makes one attempt, and throws a `TrackerError` if that fails. */
export interface Tracker {
  /** Checks the token, the project and that issues may be filed there. Returns who and where, in a few words. */
  check(): Promise<string>;
  create(issue: NewIssue): Promise<Issue>;
  /** The issue that an earlier `create`, first tried at `since`, has made. Null if none can be seen. */
  findCreated(marker: string, since: Date): Promise<Issue | null>;
  /** How long after a `create` its issue may still be hidden from `findCreated`. */
  readonly lagMs: number;
  /** Whether a key or an address, as someone typed it, has the form of this tracker's. It makes no call. */
  recognises(reference: string): boolean;
  /** By such a key or address. Null if there is no such issue. */
  find(reference: string): Promise<Issue | null>;
  /** Null if it was deleted, or may no longer be read. A dead token throws, and never gives null. */
  read(id: string): Promise<Issue | null>;
  /** All of them, oldest first. */
  comments(id: string): Promise<IssueComment[]>;
  /** Which of these issues are worth reading, in a few calls however many they are. It need not show a deletion. */
  changes(ids: string[], cursor: string | null): Promise<Changes>;
  /** The ids of the issues that a webhook speaks of. Null if its signature is wrong, or no secret is set. */
  readWebhook(request: WebhookRequest): string[] | null;
}

/**
 * - `denied`: the token is dead or lacks a right, so no call will work until someone mends that.
 * - `refused`: this call will never work as it is.
 * - `limited`: it was not carried out, and no call should be made for `waitMs`.
 * - `unavailable`: there was no answer, or a server's error. A `create` may have been carried out.
 */
export type TrackerFailure = "denied" | "refused" | "limited" | "unavailable";

/** Its message names the cause for staff, and holds no secret. */
export class TrackerError extends Error {
  readonly failure: TrackerFailure;
  readonly waitMs: number | null;

  constructor(failure: TrackerFailure, message: string, waitMs: number | null = null) {
    super(message);
    this.failure = failure;
    this.waitMs = waitMs;
  }
}
