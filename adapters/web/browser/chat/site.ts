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
  page?: string;
  greeting?: string | undefined;
  colours?: { accent: string; onAccent: string } | undefined;
}

export type FromSite = SiteState | { person: string; removed: string };

export type ToSite =
  "ready" | "close" | { person: string; unread: number } | { person: string; keep: string; value: unknown };
