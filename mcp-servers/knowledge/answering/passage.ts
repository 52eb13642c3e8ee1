import type { Candidate, CandidatePage } from "./candidates.ts";
import { asksHow, coverage, credit, naming } from "./concepts.ts";
import { passageNearness } from "./nearness.ts";
import { isList } from "./parts.ts";
import type { Question } from "./question.ts";
import { type PassageFeatures, rank, type Scored } from "./weights.ts";

export function passageFeatures(
  question: Question,
  page: CandidatePage,
  candidate: Candidate,
): PassageFeatures {
  const { concepts, subject, thread } = question;
  const { title, heading, terms, sentences, blocks, passage } = candidate;
  // The title's words are all over the page, so they say little about which part is meant.
  const weighed = concepts.map((one) =>
    credit(one, title.terms) ? { ...one, weight: one.weight / 3 } : one,
  );
  const beyondTitle = { ...heading, telling: heading.telling.filter((term) => !title.terms.has(term)) };
  const followsUp = page.page === thread.cited;
  return {
    saidInPassage: coverage(weighed, terms, heading.terms),
    saidInSentence: Math.max(0, ...sentences.map((one) => coverage(weighed, one.terms, heading.terms))),
    headingNamed: naming(concepts, beyondTitle),
    foundByWords: Number(passage === page.found),
    subjectInPassage: followsUp ? coverage(subject, terms, heading.terms) : 0,
    subjectInHeading: followsUp ? naming(subject, beyondTitle) : 0,
    opening: passage === 0 && !followsUp ? coverage(concepts, title.terms, page.keywords.terms) : 0,
    stepsAsked: Number(asksHow(concepts) && blocks.some(isList)),
    depth: Math.log(1 + passage),
    ...passageNearness(question, candidate),
  };
}

/** The passages of the page that answers, best first. */
export function rankPassages(
  question: Question,
  page: CandidatePage,
  weights: PassageFeatures,
): Scored<Candidate>[] {
  return rank(page.passages, weights, (passage) => passageFeatures(question, page, passage));
}
