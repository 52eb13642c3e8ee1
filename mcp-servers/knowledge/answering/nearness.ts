import type { Candidate, CandidatePage } from "./candidates.ts";
import { weightOf } from "./concepts.ts";
import type { Question } from "./question.ts";

// What embeddings say of whether a page answers. It goes by standings, which vary far less by model than cosines do.
// Each feature is scaled to vary by about 1.

/** Of a page that answers, with the encoders that were tried. */
const USUAL_STANDING = 0.35;
const SCALE = 10;

export function pageNearness(
  { meaning, said, thread }: Question,
  { page }: CandidatePage,
): Record<string, number> {
  if (!meaning) return {};
  const standing = meaning.ofPage(page);
  const near = SCALE * (standing - USUAL_STANDING);
  const unknown = Number(weightOf(said.filter(({ isOnPages }) => isOnPages)) < weightOf(said) / 4);
  const rival = meaning.matches.find((match) => match.page !== page)?.standing ?? 0;
  return {
    near,
    behindNearest: SCALE * ((meaning.matches[0]?.standing ?? 0) - standing),
    citedAndNear: page === thread.cited ? near : 0,
    allWordsUnknown: unknown,
    unknownAndLong: unknown * Math.sqrt(weightOf(said)),
    unknownAndAhead: unknown * SCALE * (standing - rival),
  };
}

export function passageNearness({ meaning }: Question, { page, passage }: Candidate): Record<string, number> {
  return meaning ? { near: SCALE * meaning.ofPassage(page, passage) } : {};
}
