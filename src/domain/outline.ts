import type { Entry } from "./web.ts";

/** An entry without its contents, which may be large. */
export interface OutlineEntry extends Omit<Entry, "body" | "file" | "trace"> {
  /** About how large they are. */
  bytes: number;
  /** Of the button that was pressed. */
  label?: string;
}

/** For a reader that wants only some entries of a transcript, or only a few at a time. */
export interface Outlines {
  /** The latest entries of a conversation, by its key or id, oldest first. */
  outlineOf(conversation: string): Promise<OutlineEntry[]>;
  fillIn(outline: OutlineEntry[]): Promise<Entry[]>;
}
