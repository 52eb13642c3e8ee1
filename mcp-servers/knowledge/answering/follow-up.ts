import type { Candidate } from "./candidates.ts";
import { asksHow, coverage, credit, highest, WEIGHTY } from "./concepts.ts";
import { isHeading, isList } from "./parts.ts";
import type { Question } from "./question.ts";
import { pointsBack } from "./thesaurus.ts";

/** The share of a follow-up that a sentence must hold to be quoted alone, and by how much it must beat the others. */
const SURE = 0.75;
const CLEAR_LEAD = 0.55;

/** The sentence that answers a follow-up, or else its paragraph. Null when it takes more of the passage than that. */
export function sentencesFor({ concepts, asked }: Question, candidate: Candidate): string | null {
  const { sentences, blocks, title, heading } = candidate;
  // Who names a heading asks for its section, and a common word is too little to pick a sentence by.
  if (asked.some((one) => credit(one, heading.terms) > credit(one, title.terms))) return null;
  const particular = asked.filter((concept) => credit(concept, heading.terms) === 0);
  if (particular.every(({ weight }) => weight <= WEIGHTY)) return null;
  const best = highest(sentences, ({ terms }) => coverage(particular, terms));
  if (!best || asksHow(concepts) || coverage(particular, best.terms, title.terms) < SURE) return null;
  // A heading, a question or a lead-in only announces the answer.
  if (isHeading(best.text) || /[:?]$/.test(best.text)) return null;
  const rivals = sentences.filter(
    (one) => one !== best && coverage(particular, one.terms) > coverage(particular, best.terms) - CLEAR_LEAD,
  );
  if (rivals.some(({ block }) => block !== best.block)) return null;
  const block = blocks[best.block] ?? "";
  const startsWithPointer = pointsBack(best.text.split(" ", 1).join());
  return rivals.length > 0 || startsWithPointer || isList(block) ? block : best.text;
}
