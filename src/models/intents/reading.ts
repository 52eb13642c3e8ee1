import type { Intent, ScoredIntent } from "../../domain/intent.ts";
import { extractFeatures, wordFeature } from "./features.ts";
import { isRequest, LABELS, type Label } from "./labels.ts";
import { type Model, predict, toVector } from "./model.ts";
import { isPlainWord } from "./words.ts";

/** What the model makes of one run of words. */
export interface Reading extends ScoredIntent {
  label: Label;
  /** False for small talk, introductions and background. */
  isRequest: boolean;
  wordCount: number;
}

export function read(model: Model, words: string[]): Reading {
  const probabilities = predict(model, toVector(model, extractFeatures(words)));
  const totals = new Map<Intent, number>();
  LABELS.forEach(({ intent }, at) => {
    totals.set(intent, (totals.get(intent) ?? 0) + (probabilities[at] ?? 0));
  });
  // The intent is chosen first, so that doubt between its own topics does not count against it.
  const [intent, total] = [...totals].reduce((best, each) => (each[1] > best[1] ? each : best));
  const withinIntent = LABELS.map((label, at) => (label.intent === intent ? (probabilities[at] ?? 0) : 0));
  const label = LABELS[withinIntent.indexOf(Math.max(...withinIntent))] as Label;
  return {
    intent,
    topic: label.topic,
    confidence: Math.min(1, total),
    label,
    isRequest: isRequest(label),
    wordCount: words.length,
  };
}

/** The share of words that occur in the phrases: low for gibberish and for other languages. */
export function familiarity(model: Model, words: string[]): number {
  const plain = words.filter(isPlainWord);
  if (plain.length === 0) return 0;
  return plain.filter((word) => model.rowOfFeature.has(wordFeature(word))).length / plain.length;
}
