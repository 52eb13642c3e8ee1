export interface Embedder {
  /** The model. Vectors of different models cannot be compared. */
  readonly name: string;
  /** One vector for each text, in order, all of one length. */
  embed(texts: string[]): Promise<number[][]>;
}
