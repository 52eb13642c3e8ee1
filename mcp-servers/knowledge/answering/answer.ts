import { type Candidate, candidatesFor } from "./candidates.ts";
import type { Library } from "./concepts.ts";
import { excerptOf, joinIfShort } from "./excerpt.ts";
import { bestPage, mayAnswer } from "./fit.ts";
import { sentencesFor } from "./follow-up.ts";
import { WEIGHTS_WITH_MEANING } from "./meaning-weights.ts";
import { rankPassages } from "./passage.ts";
import type { Question } from "./question.ts";
import { WEIGHTS } from "./weights.ts";

/** With a smaller lead, the next passage is nearly as likely to be the one that answers. */
const CLEAR_LEAD = 2;
/** With a smaller one, not even a follow-up is cut to a sentence. */
const SURE_LEAD = 1;

interface Answer {
  candidate: Candidate;
  text: string;
}

/** What to quote for a question, from the page just cited or from any other. Null when no page answers it. */
export function findAnswer(
  question: Question,
  library: Library,
  weights = question.meaning ? WEIGHTS_WITH_MEANING : WEIGHTS,
): Answer | null {
  const { thread, isProblem } = question;
  const pages = candidatesFor(question, library).filter((page) => mayAnswer(question, page));
  const page = bestPage(question, pages, weights.page, library);
  const [best, next] = page ? rankPassages(question, page, weights.passage) : [];
  if (!best) return null;
  const candidate = best.item;
  const both =
    next && best.score - next.score < CLEAR_LEAD ? joinIfShort([candidate, next.item], library) : null;
  const followsUp = !isProblem && (thread.leans || candidate.page === thread.cited);
  const isSure = !next || best.score - next.score >= SURE_LEAD;
  const sentences = followsUp && (isSure || both === null) ? sentencesFor(question, candidate) : null;
  return { candidate, text: sentences ?? both ?? excerptOf(question.concepts, candidate, library) };
}
