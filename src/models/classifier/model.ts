import type { Features } from "./features.ts";

/** Multinomial logistic regression. */
export interface Weights {
  labelCount: number;
  /** One weight for each label, row after row. */
  weights: Float32Array;
}

/** Over the features seen in training. */
export interface Model extends Weights {
  rowOfFeature: Map<number, number>;
  /** Inverse document frequency, by row. */
  rarity: Float32Array;
}

export interface SparseVector {
  rows: number[];
  values: number[];
}

const UNSEEN_RARITY = 4;

export function toVector(model: Model, features: Features): SparseVector {
  const rows: number[] = [];
  const values: number[] = [];
  let squares = 0;
  features.forEach((weight, feature) => {
    const row = model.rowOfFeature.get(feature);
    // Unseen features add to the length, so the stranger a text is, the flatter its probabilities are.
    const value = weight * (row === undefined ? UNSEEN_RARITY : (model.rarity[row] ?? 0));
    squares += value * value;
    if (row === undefined) return;
    rows.push(row);
    values.push(value);
  });
  const length = Math.sqrt(squares);
  return { rows, values: values.map((value) => value / length) };
}

/** The probability of each label, by its number. */
export function predict({ weights, labelCount }: Weights, { rows, values }: SparseVector): number[] {
  const scores: number[] = new Array(labelCount).fill(0);
  for (let at = 0; at < rows.length; at++) {
    const offset = (rows[at] as number) * labelCount;
    const value = values[at] as number;
    for (let label = 0; label < labelCount; label++) {
      scores[label] = (scores[label] as number) + (weights[offset + label] as number) * value;
    }
  }
  const highest = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - highest));
  const total = odds.reduce((sum, each) => sum + each, 0);
  return odds.map((each) => each / total);
}
