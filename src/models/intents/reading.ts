import type { Intent, ScoredIntent } from "../../domain/intent.ts";
import { extractFeatures, wordFeature } from "../classifier/features.ts";
import { type Model, predict, toVector } from "../classifier/model.ts";
import { isPlainWord } from "../classifier/words.ts";
import { isBackground, LABELS, type Label } from "./labels.ts";

/** What the model makes of one run of words. */
export interface Reading extends ScoredIntent {
  label: Label;
  wordCount: number;
}

// Background is what is left when nothing is asked: it has to win clearly, and is never sure.
const BACKGROUND_DISCOUNT = 0.4;
// Missing one of these costs more than a needless handover does, so their odds are raised.
const COST_OF_MISSING: Partial<Record<Intent, number>> = { human: 3, billing_dispute: 2 };
// A vague word or two is better met with a question than with an escalation.
const WORDS_TO_LEAN = 3;

export function read(model: Model, words: string[]): Reading {
  const predicted = predict(model, toVector(model, extractFeatures(words)));
  const probabilities = words.length < WORDS_TO_LEAN ? predicted : weighByCost(predicted);
  const scored = LABELS.map((label, at) => ({
    label,
    // Background is reported as a question, but is no evidence that one was asked.
    group: isBackground(label) ? label.heading : label.intent,
    score: (probabilities[at] ?? 0) * (isBackground(label) ? BACKGROUND_DISCOUNT : 1),
  }));
  const totals = new Map<string, number>();
  for (const { group, score } of scored) totals.set(group, (totals.get(group) ?? 0) + score);

  // The intent is chosen first, so that doubt between its own topics does not count against it.
  const [bestGroup, total] = [...totals].reduce((best, each) => (each[1] > best[1] ? each : best));
  const { label } = scored
    .filter(({ group }) => group === bestGroup)
    .reduce((best, each) => (each.score > best.score ? each : best));
  return {
    intent: label.intent,
    topic: label.topic,
    confidence: Math.min(1, total),
    label,
    wordCount: words.length,
  };
}

function weighByCost(probabilities: number[]): number[] {
  const odds = LABELS.map(({ intent }, at) => (probabilities[at] ?? 0) * (COST_OF_MISSING[intent] ?? 1));
  const total = odds.reduce((sum, each) => sum + each, 0);
  return odds.map((each) => each / total);
}

/** The share of words that occur in the phrases: low for gibberish and for other languages. */
export function familiarity(model: Model, words: string[]): number {
  const plain = words.filter(isPlainWord);
  if (plain.length === 0) return 0;
  return plain.filter((word) => model.rowOfFeature.has(wordFeature(word))).length / plain.length;
}
