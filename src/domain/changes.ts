/**
 * What open pages are told has changed. `decisions` are approvals and drafts, `failures` are failed messages and posts,
 * and `desk` is the pause, the channels' modes and who is away.
 */
export type Topic =
  "tickets" | "conversations" | "accounts" | "decisions" | "failures" | "desk" | "health" | "incidents";

/**
 * What can be subscribed to, and what its ids are.
 * - `tickets`: their numbers. A message or a delivery in one of a ticket's conversations counts too.
 * - `conversations`: their ids. Only web chats and those on a ticket are heard of.
 * - `chats`: web chats by their keys, which are known before they exist. All that a chat shows counts: its
 *   entries, a streamed answer's growth, who is answering, and the guests who are linked to it.
 * - `accounts`: customers' ids.
 * - `sessions`: the addresses of people whose session in the console may have ended.
 * - The rest have no ids.
 */
export type Subject = Topic | "chats" | "sessions";

/** `ids` is null when they are many or unknown, as after a lost connection. Anything may then have changed. */
export type ChangeListener = (ids: string[] | null) => void;

export type Unsubscribe = () => void;

/** News for staff in the console, which is stored nowhere. It reaches the pages that are open at that moment. */
export type Signal =
  | { type: "answering"; ticketId: number; person: { id: string; name: string }; isAnswering: boolean }
  | { type: "told"; ticketId: number; to: string; text: string };

/** What any process has committed. To miss nothing, subscribe first and read afterwards. */
export interface Changes {
  /** With null for `ids`, it hears of the whole subject. */
  subscribe(subject: Subject, ids: string[] | null, listener: ChangeListener): Unsubscribe;
  onSignal(listener: (signal: Signal) => void): Unsubscribe;
  /** False while the database cannot be reached. */
  readonly isConnected: boolean;
  /** Called with false when the database is lost, and with true at the end of every gap. */
  onConnection(listener: (isConnected: boolean) => void): Unsubscribe;
}
