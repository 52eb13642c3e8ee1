import { SECOND_MS } from "../../../src/infra/time.ts";
import { dot, type Embedder, embedInTime, standingOf } from "../../../src/models/embedder.ts";
import { UNRELATED } from "./reading.ts";

const SAME_STANDING = 0.67;
const TIMEOUT_MS = 3 * SECOND_MS;

/** Whether an encoder takes two questions to mean the same. False when it is slow or not ready. */
export async function meanTheSame(embedder: Embedder, saved: string, asked: string): Promise<boolean> {
  const texts = [asked, saved, ...UNRELATED];
  const vectors = await Promise.all(texts.map((text) => embedInTime(embedder, text, TIMEOUT_MS)));
  if (!vectors.every((vector) => vector !== null)) return false;
  const [own, ...others] = vectors;
  const [cosine = 0, ...unrelated] = others.map((other) => (own ? dot(own, other) : 0));
  const average = unrelated.reduce((sum, one) => sum + one, 0) / unrelated.length;
  return standingOf(cosine, average) >= SAME_STANDING;
}
