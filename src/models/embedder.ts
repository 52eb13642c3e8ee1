import { within } from "../infra/time.ts";

export interface Embedder {
  /** The model. Vectors of different models cannot be compared. */
  readonly name: string;
  /** False while a local model is still being fetched, and after it has failed. */
  readonly isReady: boolean;
  /** One vector for each text, in order, all of one length. Once `signal` aborts, nobody waits for them any more. */
  embed(texts: string[], signal?: AbortSignal): Promise<number[][]>;
}

export function unitVector(vector: number[] | undefined, dimension = vector?.length): Float32Array {
  const length = Math.sqrt(vector?.reduce((sum, value) => sum + value * value, 0) ?? 0);
  if (!vector || vector.length !== dimension || !(length > 0))
    throw new Error("a vector is zero or of the wrong length");
  return Float32Array.from(vector, (value) => value / length);
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}

/** 0 for a text as near to the query as the average one, and 1 for the same meaning. Raw cosines vary by model. */
export function standingOf(cosine: number, average: number): number {
  return (cosine - average) / Math.max(1 - average, 0.01);
}

/** A unit vector for someone who is waiting. Null when the embedder fails or is slow, and words alone must do. */
export async function embedInTime(
  embedder: Embedder,
  text: string,
  limitMs: number,
): Promise<Float32Array | null> {
  if (!embedder.isReady) return null;
  try {
    return unitVector((await within(limitMs, embedder.embed([text], AbortSignal.timeout(limitMs))))[0]);
  } catch {
    return null;
  }
}
