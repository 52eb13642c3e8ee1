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
// Missing one of these costs more than a needless handover does, so their odds are raised. Not in a vague word or two,
// which is better met with a question, nor in a long story, which has their words by chance.
const COST_OF_MISSING: Record<string, number> = { human: 2.5, billing_dispute: 2 };
const WORDS_TO_LEAN = { fewest: 3, most: 16 };
// The phrases come from all through conversations. These odds correct for who writes, and where in one the message stands.
const ODDS_BESIDE_PROBLEM: Record<string, number> = { report_problem: 0.5 };
const ODDS_FROM_STAFF: Record<string, number> = {
  account_info: 3,
  ticket_status: 3,
  report: 3,
  human: 2,
  billing_dispute: 2,
};
const ODDS_WITH_NO_PROBLEM: Record<string, number> = { question: 1.5, ticket_status: 0.4, solved: 0.6 };
// Relief at a problem that nobody has told us of is brief. A long message with its words tells of a fault.
const LONG_RELIEF = { words: 25, odds: 0.1 };
// Almost anything can be read as a follow-up on a page, and these must not be.
const ODDS_AFTER_PAGE: Record<string, number> = { privacy: 4, security: 2 };
const ODDS_OF_RATING = 6;
// An outage calls the leads at any hour, so it has to win clearly over a lesser fault.
const OUTAGE_DISCOUNT = 0.5;
// Words that look like a follow-up, with nothing to follow, are less surely anything else.
const DOUBT_FROM_RULED_OUT = 0.15;

function weightOf({ group, follows: needed }: Label, follows: Antecedent[], wordCount: number): number {
  if (needed && !follows.includes(needed)) return DOUBT_FROM_RULED_OUT;
  if (needed === "rating request") return ODDS_OF_RATING;
  if (follows.includes("desk work")) return ODDS_FROM_STAFF[group] ?? 1;
  if (follows.includes("problem")) return ODDS_BESIDE_PROBLEM[group] ?? 1;
  if (group === "solved" && wordCount >= LONG_RELIEF.words) return LONG_RELIEF.odds;
  if (follows.includes("page") && ODDS_AFTER_PAGE[group]) return ODDS_AFTER_PAGE[group];
  const leans = wordCount >= WORDS_TO_LEAN.fewest && wordCount <= WORDS_TO_LEAN.most;
  return (leans && COST_OF_MISSING[group]) || (ODDS_WITH_NO_PROBLEM[group] ?? 1);
}

export function featuresOf(words: string[]): Features {
  return addForm(extractFeatures(words), words);
}

/** The probability of each label, by the words alone. */
export function chancesOf(model: Model, words: string[]): number[] {
  return predict(model, toVector(model, featuresOf(words)));
}

export function read(predicted: number[], wordCount: number, follows: Antecedent[]): Reading {
  const weighed = LABELS.map((label, at) => ({
    label,
    odds: (predicted[at] ?? 0) * weightOf(label, follows, wordCount),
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
  return { label, confidence: Math.min(1, total), wordCount };
}
