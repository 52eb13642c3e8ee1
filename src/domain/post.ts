import type { Destination } from "./adapter.ts";
import type { Place } from "./message.ts";
import type { Address } from "./people.ts";
import type { Reply } from "./reply.ts";

/** The readers that a post was written for. They are checked again just before it is sent. */
export interface Guard {
  place: Place;
  /** Null for a post that is for staff, whoever asked. */
  asker: Address | null;
  /** Names those readers. The check passes if it is still the same. */
  audienceKey: string;
  /** Sent instead when the check fails. If it is empty, the post fails. */
  withheld: Reply;
}

/** A closing line whose wording depends on whether another post got through. */
export interface ConditionalLine {
  postId: string;
  ifSent: string;
  /** For a post that only waits its turn. Without this, `otherwise` is said. */
  ifQueued?: string;
  otherwise: string;
  /** Follows `otherwise`, should the post get through after all. */
  correction?: string;
  /** It speaks of the answer, and is dropped with it. */
  isAboutAnswer?: boolean;
}

/** From least to most. The outbox stores the index. A `foremost` post is one that a person at the desk is waiting for. */
export const URGENCIES = ["ordinary", "escalated", "urgent", "foremost"] as const;

/** `bulk` is below them all. */
export type Urgency = (typeof URGENCIES)[number] | "bulk";

/** Something to say, as it waits in the outbox. */
export interface Post {
  /**
   * To the asker: the bot's `reply`, or a `notice` from the desk. To staff: a `card` to act on, a `note` under one,
   * an `update` that rewrites one, or an `alert`. And a `mail` or a webhook's `event`: see post-bodies.ts.
   */
  kind: "reply" | "notice" | "card" | "note" | "update" | "alert" | "mail" | "event";
  conversationId: string | null;
  to: Destination;
  body: Reply;
  guard?: Guard;
  conditionalLines?: ConditionalLine[];
  /** The earlier post that this one goes under, or rewrites. */
  underPostId?: string;
  /** A stored file to send in place of the body. */
  fileId?: string;
  /** What is left of the post if a person takes over first. Without this, it is never dropped. */
  ifTakenOver?: Reply;
  /** Handed back to the delivery listener once the post has been sent or has failed. It fails if its guard does. */
  deliveryRef?: object;
  /** The more urgent post goes to a channel first, wherever the order of a thread allows. `ordinary` by default. */
  urgency?: Urgency;
  /** Whose message it is for or about, so that people take turns. */
  asker?: Address;
  /** Not sent until staff release it. */
  held?: boolean;
  /** Not sent until this other post has been. */
  followsPostId?: string;
}
