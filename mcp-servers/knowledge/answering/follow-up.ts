import type { Candidate } from "./candidates.ts";
import {
  asksHow,
  type Concept,
  coverage,
  credit,
  highest,
  type Library,
  telling,
  topics,
} from "./concepts.ts";
import { excerptOf } from "./excerpt.ts";
import { isList } from "./parts.ts";
import type { Sentence } from "./reading.ts";
import { pointsBack } from "./thesaurus.ts";

/** A second sentence is quoted when it is all but as good as the best. */
const AS_GOOD = 0.97;
const SHORT_PARAGRAPH = 250;
const FIGURE = /^\d+$/;

interface Place {
  candidate: Candidate;
  sentence: Sentence;
  score: number;
}

export interface Answer {
  candidate: Candidate;
  text: string;
}

function scoreOf(concepts: Concept[], subject: Concept[], candidate: Candidate, { terms }: Sentence): number {
  const { title, heading } = candidate;
  // The title's words are all over the page, so they say little about which sentence is meant.
  const weighed = concepts.map((one) =>
    credit(one, title.terms) ? { ...one, weight: one.weight / 4 } : one,
  );
  return (
    coverage(weighed, terms) +
    0.5 * coverage(weighed, heading.terms) +
    0.3 * coverage(weighed, candidate.terms) +
    0.15 * coverage(subject, heading.terms, candidate.terms)
  );
}

/** The other sentence of its paragraph that the best one needs, if any. */
function companionOf(
  { sentence, score }: Place,
  paragraph: Sentence[],
  places: Place[],
  asked: Concept[],
): Sentence | undefined {
  const at = paragraph.indexOf(sentence);
  if (sentence.text.endsWith("?")) return paragraph[at + 1];
  const others = paragraph.filter((one) => one !== sentence);
  const rest = asked.filter((concept) => credit(concept, sentence.terms) === 0);
  const startsWithPointer = pointsBack(sentence.text.split(" ", 1).join());
  return (
    others.find((one) => coverage(rest, one.terms) > 0.5) ??
    others.find((one) => places.some((place) => place.sentence === one && place.score >= AS_GOOD * score)) ??
    (startsWithPointer ? paragraph[at - 1] : undefined)
  );
}

function quote(best: Place, places: Place[], concepts: Concept[]): string {
  const { candidate, sentence } = best;
  const [block = "", nextBlock = ""] = candidate.blocks.slice(sentence.block);
  if (isList(block)) return asksHow(concepts) ? block : sentence.text;
  if (sentence.text.endsWith(":")) return `${sentence.text}\n\n${nextBlock}`.trim();
  if (asksHow(concepts) && isList(nextBlock)) return `${block}\n\n${nextBlock}`;
  if (asksHow(concepts) && block.length <= SHORT_PARAGRAPH) return block;
  const paragraph = candidate.sentences.filter((one) => one.block === sentence.block);
  const companion = companionOf(best, paragraph, places, telling(concepts));
  return paragraph
    .filter((one) => one === sentence || one === companion)
    .map(({ text }) => text)
    .join(" ");
}

/** The sentence or two, or the list, with which some passages answer a follow-up. They must hold `enough` of it. */
export function answerFollowUp(
  { concepts, subject, enough }: { concepts: Concept[]; subject: Concept[]; enough: number },
  candidates: Candidate[],
  library: Library,
): Answer | null {
  // A figure in a follow-up is the asker's own example.
  const needed = telling(concepts).filter(({ word }) => !FIGURE.test(word));
  const asked = needed.length > 0 ? needed : concepts;
  const core = needed.length > 0 ? topics(needed) : concepts;
  const places = candidates.flatMap((candidate) => {
    const { sentences, heading, labels } = candidate;
    const inPassage = coverage(asked, candidate.terms, ...labels);
    return sentences
      .filter(({ terms }) => coverage(core, terms, heading.terms) > 0)
      .filter(({ terms }) => (coverage(asked, terms, ...labels) + inPassage) / 2 >= enough)
      .map((sentence) => ({ candidate, sentence, score: scoreOf(concepts, subject, candidate, sentence) }));
  });
  const best = highest(places, ({ score }) => score);
  if (!best) return null;
  const { candidate } = best;
  // Under a heading that is the question itself, no one sentence is the answer.
  const isHeading =
    coverage(asked, candidate.heading.terms) > 0.7 && coverage(core, candidate.title.terms) < 1;
  return {
    candidate,
    text: isHeading ? excerptOf({ concepts, candidate }, library) : quote(best, places, concepts),
  };
}
