/** What someone is told of their press or command. */
export interface Outcome {
  text: string;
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
