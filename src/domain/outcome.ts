import type { Reply } from "./reply.ts";

/** What someone is told of their press or command. */
export interface Outcome {
  text: string;
  /** Shown after the text. */
  more?: Reply;
  /** A success that they can see for themselves, such as on the card that they pressed. */
  quiet?: boolean;
  /** The parts of it that were not done. */
  warnings?: string[];
  /** Nothing was changed. */
  refused?: boolean;
}

export function refuse(text: string): Outcome {
  return { text, refused: true };
}
