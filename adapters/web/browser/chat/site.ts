import type { NamedCustomer } from "../../chat-types.ts";

// What `chat.js` on the site and the chat in its frame tell each other. Only an allowed origin can be the site.

/** Starts the name under which an unsent message is kept. */
export const UNSENT = "unsent:";

/** All that is optional is missing while a browser still has an older `chat.js`. */
export interface SiteState {
  credential: string;
  label: string;
  isOpen: boolean;
  /** Names the visitor, and stays the same when their token is renewed. */
  person?: string;
  /** What the site's storage holds for them, since browsers often deny a frame its own. */
  kept?: Record<string, unknown>;
  /** Those who have been signed in here since this guest was last used. The guest waits until the server has been asked. */
  signedOut?: NamedCustomer[];
  /** It is open only because it was on the last page, so it leaves the focus alone. */
  isResumed?: boolean;
  page?: string;
  greeting?: string | undefined;
  colours?: { accent: string; onAccent: string } | undefined;
}

/** `changed` is the name of something that another tab has kept, or with no value has removed. */
export type FromSite = SiteState | { person: string; changed: string; value: unknown };

export type ToSite =
  | "ready"
  | "close"
  | { person: string; unread: number }
  | { person: string; keep: string; value: unknown }
  /** This guest is linked to none of these customers, and goes on. */
  | { person: string; outlasts: NamedCustomer[] }
  /** The browser must forget this guest. */
  | { person: string; isEnded: true };
