import { runPaced } from "../../domain/pacing.ts";
import { randomFor } from "../../domain/random.ts";
import { head } from "../../domain/text.ts";
import { SECOND_MS } from "../../infra/time.ts";
import { type Embedder, embedInTime, unitVector } from "../embedder.ts";
import { predict, type SparseVector, type Weights } from "./model.ts";
import { readCached, writeCached } from "./model-cache.ts";
import { descent } from "./training.ts";

// A classifier over an encoder's vectors. It learns from the same examples as the one over words.

const SCHEDULE = { passes: 12, firstStep: 2, droppedShare: 0 };

/** Someone is waiting, and the encoder may be in the middle of a page. */
const READING_LIMIT_MS = SECOND_MS;
/** Time grows with length, and a message says early what it is about. */
const CHARACTERS_READ = 400;

/** The probability of each label, by its number. Null when the encoder is not ready, or is slow. */
export type ReadMeaning = (text: string) => Promise<number[] | null>;

/** Examples to learn from. */
export interface Lesson {
  /** In lower-case letters. It names the file in the cache. */
  name: string;
  /** Changes whenever the examples do. */
  source: string;
  textsByLabel(): string[][];
  /** Embedding every example would take too long, so a label gives this many times the root of its count. */
  sampling: number;
}

export interface LearningOptions {
  cacheDir: string;
  /** Not called when the result is in the cache. */
  onProgress(done: number, total: number): void;
}

interface Learned extends Weights {
  /** What all the examples have in common, which tells no two apart. */
  mean: Float32Array;
  /** By label, how many examples each one in the sample stands for. */
  standsFor: number[];
}

/** Each text draws its own place, so that a new example changes the sample by one at most. */
function sampleOf(texts: string[], sampling: number): string[] {
  return texts
    .map((text) => ({ text, place: randomFor([text])(2 ** 32) }))
    .sort((a, b) => a.place - b.place)
    .slice(0, Math.ceil(sampling * Math.sqrt(texts.length)))
    .map(({ text }) => text);
}

function meanOf(vectors: Float32Array[]): Float32Array {
  const mean = new Float32Array(vectors[0]?.length ?? 0);
  for (const vector of vectors)
    for (let at = 0; at < mean.length; at++) mean[at] = (mean[at] ?? 0) + (vector[at] ?? 0) / vectors.length;
  return mean;
}

/** Turns a vector into what the weights apply to: its direction from the mean, and a 1 for each label's own odds. */
function centredOn(mean: Float32Array): (vector: Float32Array) => SparseVector {
  const rows = Array.from({ length: mean.length + 1 }, (_, row) => row);
  return (vector) => ({
    rows,
    values: [...unitVector(Array.from(vector, (value, at) => value - (mean[at] ?? 0))), 1],
  });
}

async function learn(embedder: Embedder, lesson: Lesson, { onProgress }: LearningOptions): Promise<Learned> {
  const textsByLabel = lesson.textsByLabel();
  const samples = textsByLabel.map((texts) => sampleOf(texts, lesson.sampling));
  const texts = samples.flatMap((sample, label) => sample.map((text) => ({ text, label })));
  const embedded: { text: string; label: number; vector: Float32Array }[] = [];
  for (const example of texts) {
    embedded.push({ ...example, vector: unitVector((await embedder.embed([example.text]))[0]) });
    onProgress(embedded.length, texts.length);
  }
  const mean = meanOf(embedded.map(({ vector }) => vector));
  const centre = centredOn(mean);
  const model = { labelCount: samples.length, weights: new Float32Array((mean.length + 1) * samples.length) };
  const examples = embedded.map(({ text, label, vector }) => ({
    vector: centre(vector),
    label,
    random: randomFor([text]),
  }));
  await runPaced(descent(model, examples, SCHEDULE));
  const standsFor = samples.map((sample, label) => (textsByLabel[label]?.length ?? 0) / (sample.length || 1));
  return { ...model, mean, standsFor };
}

/** Learns a lesson once for each encoder, and keeps the result. */
export async function learnByMeaning(
  embedder: Embedder,
  lesson: Lesson,
  options: LearningOptions,
): Promise<ReadMeaning> {
  const place = { folder: options.cacheDir, name: lesson.name };
  const key = JSON.stringify([embedder.name, SCHEDULE, lesson.sampling, lesson.source]);
  const learned =
    readCached<Learned>(place, key) ?? writeCached(place, key, await learn(embedder, lesson, options));
  const centre = centredOn(learned.mean);
  return async (text) => {
    // Figures and signs have a vector too, but it means nothing.
    if (!/\p{L}/u.test(text)) return null;
    const vector = await embedInTime(embedder, head(text, CHARACTERS_READ), READING_LIMIT_MS);
    if (!vector) return null;
    return toShares(
      predict(learned, centre(vector)).map((chance, label) => chance * (learned.standsFor[label] ?? 1)),
    );
  };
}

function toShares(odds: number[]): number[] {
  const total = odds.reduce((sum, each) => sum + each, 0);
  return odds.map((each) => each / total);
}

/** Two opinions on the same labels as one, in which the second has this share of the say. */
export function blend(first: number[], second: number[], share: number): number[] {
  return toShares(first.map((chance, label) => chance ** (1 - share) * (second[label] ?? 0) ** share));
}
