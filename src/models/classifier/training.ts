import { seededRandom, shuffled } from "../../domain/random.ts";
import { extractFeatures, type Features } from "./features.ts";
import { type Model, predict, type SparseVector, toVector } from "./model.ts";

/** Raise this with any change to what is learned from the phrases, or how: it retires cached models. */
export const ALGORITHM_VERSION = 8;

// Stopping early is the only regularisation: more passes make the model overconfident.
const PASSES = 5;
const FIRST_STEP = 4;
// Most labels are nowhere near for most examples, and skipping them makes training much faster.
const NEGLIGIBLE_ERROR = 0.004;

export interface Example {
  words: string[];
  /** The label's number, from 0. */
  label: number;
}

export function train(given: Example[], labelCount: number): Model {
  const random = seededRandom();
  const examples = given.map(({ words, label }) => ({
    features: extractFeatures(words),
    label,
  }));
  const model = untrainedModel(
    examples.map(({ features }) => features),
    labelCount,
  );
  const vectors = examples.map(({ features, label }) => ({ vector: toVector(model, features), label }));
  const order = Array.from({ length: PASSES }, () => shuffled(vectors, random)).flat();
  // The step shrinks to nothing, so that the last few examples do not decide close cases.
  order.forEach(({ vector, label }, done) => {
    descend(model, vector, label, FIRST_STEP * (1 - done / order.length));
  });
  return model;
}

function untrainedModel(texts: Features[], labelCount: number): Model {
  const rowOfFeature = new Map<number, number>();
  const textCounts: number[] = [];
  for (const features of texts) {
    for (const feature of features.keys()) {
      const row = rowOfFeature.get(feature) ?? textCounts.length;
      if (row === textCounts.length) rowOfFeature.set(feature, row);
      textCounts[row] = (textCounts[row] ?? 0) + 1;
    }
  }
  return {
    labelCount,
    rowOfFeature,
    rarity: Float32Array.from(textCounts, (count) => 1 + Math.log(texts.length / (count + 20))),
    weights: new Float32Array(textCounts.length * labelCount),
  };
}

/** One step of stochastic gradient descent on the cross-entropy of one example. */
function descend(model: Model, vector: SparseVector, rightLabel: number, step: number): void {
  const { weights, labelCount } = model;
  const { rows, values } = vector;
  predict(model, vector).forEach((probability, label) => {
    const error = (label === rightLabel ? 1 : 0) - probability;
    if (Math.abs(error) < NEGLIGIBLE_ERROR) return;
    for (let at = 0; at < rows.length; at++) {
      const index = (rows[at] as number) * labelCount + label;
      weights[index] = (weights[index] as number) + step * error * (values[at] as number);
    }
  });
}
