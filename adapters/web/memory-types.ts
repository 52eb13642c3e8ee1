/** One thing that is remembered of an account. */
export interface RememberedItem {
  /** Names it in a request to delete it. */
  key: string;
  words: string;
  /** Who said it where, and what came of it. */
  source: string;
  at: string;
  ticketId: number | null;
}

/** Each list is newest first. */
export interface AccountMemory {
  notes: RememberedItem[];
  /** Its earlier conversations and tickets. */
  matters: RememberedItem[];
}
