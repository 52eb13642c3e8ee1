import { type Random, randomFor } from "../../domain/random.ts";
import { extractFeatures, type Features } from "./features.ts";
import { type Model, predict, type SparseVector, toVector, type Weights } from "./model.ts";

/** Raise this with any change to what is learned from the phrases, or how: it retires cached models. */
export const ALGORITHM_VERSION = 10;

// More passes make the model overconfident.
const PASSES = 5;
const FIRST_STEP = 4;
// Most labels are nowhere near for most examples, and skipping them makes training much faster.
const NEGLIGIBLE_ERROR = 0.004;

export interface Example {
  words: string[];
  /** The label's number, from 0. */
  label: number;
}

interface Schedule {
  passes: number;
  firstStep: number;
  droppedShare: number;
}

export interface TrainingOptions {
  featuresOf?: (words: string[]) => Features;
  /** A feature that fewer examples have is left out. */
  fewestUses?: number;
  /** The share of an example's features that each step leaves out, at random. */
  droppedShare?: number;
}

/** The steps of training. Each example draws its own place in each pass, so that a new one leaves the order of the others as it was. */
export function* descent(
  model: Weights,
  examples: { vector: SparseVector; label: number; random: Random }[],
  { passes, firstStep, droppedShare }: Schedule,
): Generator<void> {
  const order = Array.from({ length: passes }, () =>
    examples.map((one) => ({ ...one, place: one.random(2 ** 32) })).sort((a, b) => a.place - b.place),
  ).flat();
  // The step shrinks to nothing, so that the last few examples do not decide close cases.
  for (const [done, { vector, label, random }] of order.entries())
    yield descend(model, thinned(vector, droppedShare, random), label, firstStep * (1 - done / order.length));
}

export function train(given: Example[], labelCount: number, options: TrainingOptions = {}): Model {
  const { featuresOf = extractFeatures, fewestUses = 1, droppedShare = 0 } = options;

  const model = untrainedModel(given, featuresOf, fewestUses, labelCount);
  // Copies of an example share one sequence, and so take different places.
  const sequences = new Map<string, Random>();
  const vectors = given.map(({ words, label }) => {
    const key = [...words, String(label)];
    const random = sequences.get(key.join(" ")) ?? randomFor(key);
    sequences.set(key.join(" "), random);
    return { vector: toVector(model, featuresOf(words)), label, random };
  });
  Array.from(descent(model, vectors, { passes: PASSES, firstStep: FIRST_STEP, droppedShare }));
  return model;
}

function thinned(vector: SparseVector, share: number, random: Random): SparseVector {
  if (share === 0) return vector;
  const kept: SparseVector = { rows: [], values: [] };
  vector.rows.forEach((row, at) => {
    if (random(100) < 100 * share) return;
    kept.rows.push(row);
    kept.values.push((vector.values[at] as number) / (1 - share));
  });
  return kept;
}

function untrainedModel(
  examples: Example[],
  featuresOf: (words: string[]) => Features,
  fewestUses: number,
  labelCount: number,
): Model {
  const uses = new Map<number, number>();
  for (const { words } of examples)
    for (const feature of featuresOf(words).keys()) uses.set(feature, (uses.get(feature) ?? 0) + 1);
  const kept = [...uses].filter(([, count]) => count >= fewestUses);
  return {
    labelCount,
    rowOfFeature: new Map(kept.map(([feature], row) => [feature, row])),
    rarity: Float32Array.from(kept, ([, count]) => 1 + Math.log(examples.length / (count + 20))),
    weights: new Float32Array(kept.length * labelCount),
  };
}

/** One step of stochastic gradient descent on the cross-entropy of one example. */
function descend(model: Weights, vector: SparseVector, rightLabel: number, step: number): void {
  const { weights, labelCount } = model;
  const { rows, values } = vector;
  const errors = predict(model, vector).map(
    (probability, label) => (label === rightLabel ? 1 : 0) - probability,
  );
  const labels = [...errors.keys()].filter((label) => Math.abs(errors[label] as number) >= NEGLIGIBLE_ERROR);
  // Row by row, as the weights lie in memory.
  for (let at = 0; at < rows.length; at++) {
    const offset = (rows[at] as number) * labelCount;
    const value = values[at] as number;
    for (const label of labels)
      weights[offset + label] =
        (weights[offset + label] as number) + step * (errors[label] as number) * value;
  }
}
