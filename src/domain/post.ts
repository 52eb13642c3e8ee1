import type { Destination } from "./adapter.ts";
import type { Place } from "./message.ts";
import type { Address } from "./people.ts";
import type { Reply } from "./reply.ts";

/** The readers that a post was written for. They are checked again just before it is sent. */
export interface Guard {
  place: Place;
  /** Null for a post that is for staff, whoever asked. */
  asker: Address | null;
  clearance: string;
  /** Sent instead when the check fails. */
  withheld: Reply;
}

/** A closing line whose wording depends on whether another post got through. */
export interface Notice {
  postId: string;
  ifSent: string;
  otherwise: string;
}

/** Something to say, as it waits in the outbox. */
export interface Post {
  /** A `card` is a hand-off, a `note` goes under one, and an `alert` tells staff of a failure. */
  kind: "reply" | "card" | "note" | "alert";
  conversationId: string | null;
  to: Destination;
  body: Reply;
  guard?: Guard;
  notices?: Notice[];
  /** Goes in the thread of this earlier post. */
  underPostId?: string;
}
