import { type Address, audienceKey, type Caller, rightsAndReadersKey } from "./people.ts";
import type { TurnRef } from "./turn.ts";

/** Something that was said in a conversation's place. */
export interface TranscriptEntry {
  /**
   * A person's `message`, the bot's `answer`, or a `notice` from the desk, such as a reply from staff.
   * An `unsent answer` still waits in the outbox or for staff's review, and has no text, since nobody has read it.
   */
  kind: "message" | "answer" | "unsent answer" | "notice";
  /** Rises through a conversation: the id of this message, or of the one that this follows. */
  position: number;
  /** Of a message. */
  sender: Address | null;
  text: string;
  /** The `readersKey` last recorded at or before it. Null where none was. */
  audience: string | null;
  /** It belongs to a turn that the graph ran, and not to a time when the bot kept quiet. */
  wasGraphTurn: boolean;
}

export interface RecentTranscript {
  /** Oldest first. Each answer follows its own message, even if other messages arrived before it was sent. */
  entries: TranscriptEntry[];
  /** Where a history starts that is to hold this turn, and no turn that has ended. */
  turnPosition: number;
}

/** The transcript, as a turn uses it. */
export interface TurnTranscript {
  /** The last things said before this turn, without the desk's own business: commands, codes and their replies. */
  before(turn: TurnRef): Promise<RecentTranscript>;
}

/** How many entries a model is shown, and how much of each. */
/** How the entry for a press on a button begins. */
export const PRESS_IN_WORDS = "(Pressed a button:";

export const HISTORY_ENTRIES = 20;
export const HISTORY_ENTRY_LENGTH = 1200;

export const LEAD_ALONE = "lead@private";
const STAFF_ALONE = "staff@private";

/** Names those who can read the caller's place. In a private chat that is one person, so it goes by their rights. */
export function readersKey(caller: Caller): string {
  if (caller.audience.kind !== "private") return audienceKey(caller.audience);
  return caller.person.role === "lead" ? LEAD_ALONE : rightsAndReadersKey(caller);
}

/** The account in a private chat's `readersKey`: null for a guest's, and undefined for any other key. */
export function accountInReadersKey(key: string | null): number | null | undefined {
  const [, account] = /^(\d+|guest)@private$/.exec(key ?? "") ?? [];
  if (account === undefined) return undefined;
  return account === "guest" ? null : Number(account);
}

/** Whether words said to the readers `then` may be used for the readers `now`. Promotion to lead loses nothing. */
export function suitsReaders(then: string | null, now: string): boolean {
  return then === now || (then === STAFF_ALONE && now === LEAD_ALONE);
}
