/** The answer to a text. */
export type Answer = { vector: number[] } | { reason: string };
