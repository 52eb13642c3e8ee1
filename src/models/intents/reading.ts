import type { Antecedent } from "../../domain/intent.ts";
import { addForm, extractFeatures, type Features } from "../classifier/features.ts";
import { type Model, predict, toVector } from "../classifier/model.ts";
import { isBackground, LABELS, type Label } from "./labels.ts";

/** What the model makes of one run of words. */
export interface Reading {
  label: Label;
  /** In the label's group. */
  confidence: number;
  wordCount: number;
}

// Background is what is left when nothing is asked: it has to win clearly, and is never sure.
const BACKGROUND_DISCOUNT = 0.4;
// Missing one of these costs more than a needless handover does, so their odds are raised.
const COST_OF_MISSING: Record<string, number> = { human: 3, billing_dispute: 2 };
// Once a problem is being discussed, more about it is likelier than another one.
const ODDS_BESIDE_PROBLEM: Record<string, number> = { report_problem: 0.5 };
// An outage calls the leads at any hour, so it has to win clearly over a lesser fault.
const OUTAGE_DISCOUNT = 0.5;
// A vague word or two is better met with a question than with an escalation.
const WORDS_TO_LEAN = 3;
// Words that look like a follow-up, with nothing to follow, are less surely anything else.
const DOUBT_FROM_RULED_OUT = 0.15;

function weightOf({ group, follows: needed }: Label, follows: Antecedent[], wordCount: number): number {
  if (needed && !follows.includes(needed)) return DOUBT_FROM_RULED_OUT;
  if (follows.includes("problem")) return ODDS_BESIDE_PROBLEM[group] ?? 1;
  return wordCount < WORDS_TO_LEAN ? 1 : (COST_OF_MISSING[group] ?? 1);
}

export function featuresOf(words: string[]): Features {
  return addForm(extractFeatures(words), words);
}

export function read(model: Model, words: string[], follows: Antecedent[]): Reading {
  const predicted = predict(model, toVector(model, featuresOf(words)));
  const weighed = LABELS.map((label, at) => ({
    label,
    odds: (predicted[at] ?? 0) * weightOf(label, follows, words.length),
  }));
  const allOdds = weighed.reduce((sum, { odds }) => sum + odds, 0);
  const scored = weighed
    .filter(({ label }) => !label.follows || follows.includes(label.follows))
    .map(({ label, odds }) => ({
      label,
      score: (odds / allOdds) * (isBackground(label) ? BACKGROUND_DISCOUNT : 1),
    }));
  const totals = new Map<string, number>();
  for (const { label, score } of scored) totals.set(label.group, (totals.get(label.group) ?? 0) + score);

  const [bestGroup, total] = [...totals].reduce((best, each) => (each[1] > best[1] ? each : best));
  const { label } = scored
    .filter(({ label }) => label.group === bestGroup)
    .map(({ label, score }) => ({ label, score: label.topic === "outage" ? score * OUTAGE_DISCOUNT : score }))
    .reduce((best, each) => (each.score > best.score ? each : best));
  return { label, confidence: Math.min(1, total), wordCount: words.length };
}
