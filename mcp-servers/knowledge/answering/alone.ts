import { type Candidate, candidatesFor } from "./candidates.ts";
import { asksHow, type Concept, conceptsOf, type Library, telling } from "./concepts.ts";
import { bestFit, isAbout } from "./fit.ts";
import { BROKEN, isNegated } from "./thesaurus.ts";

const CLAUSE_END = /(?<=[.,!?;:])\s+|\n|\s[-–—]\s/;
const MOST_CLAUSES = 5;

export interface Fit {
  concepts: Concept[];
  candidate: Candidate;
}

/** The clauses that ask something, without the pleasantries and the story around them. */
export function questionsIn(text: string, { words }: Library): string[] {
  const asks = (clause: string): boolean => {
    const concepts = conceptsOf(clause, words);
    const isQuestion = clause.endsWith("?") || asksHow(concepts);
    return isQuestion && telling(concepts).length > 0;
  };
  return text.split(CLAUSE_END).filter(asks).slice(0, MOST_CLAUSES);
}

/** The parts of a message that are worth weighing alone, when no page covers all of it. */
function partsOf(text: string, isProblem: boolean, library: Library): string[] {
  const questions = isProblem ? [] : questionsIn(text, library);
  if (questions.length > 0) return questions;
  const saysEnough = (clause: string): boolean => telling(conceptsOf(clause, library.words)).length > 1;
  return text.split(CLAUSE_END).filter(saysEnough).slice(0, MOST_CLAUSES);
}

/** The passage that answers a message by itself, whatever came before. */
export function fitAlone(message: string, isProblem: boolean, library: Library): Fit | null {
  for (const text of new Set([message, ...partsOf(message, isProblem, library)])) {
    // "It is not syncing" names no fault, but says that something is broken.
    const concepts = conceptsOf(isProblem && isNegated(text) ? `${BROKEN} ${text}` : text, library.words);
    const isWhole = text === message;
    const candidates = candidatesFor(isWhole ? text : `${text} ${message}`, concepts, library);
    const candidate = bestFit(concepts, candidates, isProblem);
    if (candidate && (isWhole || isAbout(concepts, candidate))) return { concepts, candidate };
  }
  return null;
}
