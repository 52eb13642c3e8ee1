import type { MessageOutcome } from "./adapter.ts";
import type { Button } from "./reply.ts";

/** How far a message has got, without the words of it or of its reply. */
export interface MessageProgress extends Pick<MessageOutcome, "status" | "at"> {
  /** Those of its reply. */
  buttons: Button[];
}

/** For a reader that sorts or counts many messages, and shows few. */
export interface ProgressReader {
  /** By key. A message that is no longer stored is left out. */
  progressOf(messageKeys: string[]): Promise<Map<string, MessageProgress>>;
}
