import { type Fit, fitAlone, questionsIn } from "./alone.ts";
import { candidatesFor, passagesOn } from "./candidates.ts";
import { type Concept, conceptsOf, coverage, type Library, telling, topics } from "./concepts.ts";
import { excerptOf } from "./excerpt.ts";
import { isAbout } from "./fit.ts";
import { type Answer, answerFollowUp } from "./follow-up.ts";
import type { Thread } from "./thread.ts";

/** Shares of a question's words, by their weight. */
const ABOUT_HALF = 0.45;
const MOST = 0.6;
const NEARLY_ALL = 0.8;

/** How much of the question is in the page's title and keywords. */
function inTitle({ concepts, candidate }: Fit): number {
  return coverage(topics(concepts), candidate.title.terms, candidate.keywords.terms);
}

/** Whether a question brings up a subject itself. The more it seems to lean on the last, the more that takes. */
function opensSubject(alone: Fit, { cited, leans, pointsBack }: Thread): boolean {
  const { concepts, candidate } = alone;
  if (candidate.page === cited)
    return !leans && coverage(telling(concepts), candidate.title.terms) > NEARLY_ALL;
  if (pointsBack) return false;
  const hasSeveral = telling(concepts).length > 1;
  if (leans) return hasSeveral && inTitle(alone) > NEARLY_ALL;
  return inTitle(alone) > 0 || (hasSeveral && isAbout(concepts, candidate));
}

function answerOnPage(
  query: string,
  page: number,
  subject: Concept[],
  leans: boolean,
  library: Library,
): Answer | null {
  const passages = passagesOn(page, library);
  const enough = leans ? ABOUT_HALF : MOST;
  for (const text of new Set([...questionsIn(query, library).slice(-1), query])) {
    const answer = answerFollowUp(
      { concepts: conceptsOf(text, library.words), subject, enough },
      passages,
      library,
    );
    if (answer) return answer;
  }
  return null;
}

/** "How much is that?" is answered by a page that is about prices, and that also speaks of the subject in hand. */
function answerOnOtherPage(
  query: string,
  subject: Concept[],
  thread: Thread,
  library: Library,
): Answer | null {
  const concepts = conceptsOf(query, library.words);
  const citedTitle = library.pages[thread.cited ?? -1]?.title;
  const inHand = topics(citedTitle ? conceptsOf(citedTitle, library.words) : subject);
  const candidates = candidatesFor(`${query} ${thread.subject}`, [...concepts, ...inHand], library).filter(
    (one) =>
      isAbout(concepts, one) &&
      one.sentences.some(({ terms }) => coverage(inHand, terms, ...one.labels) >= MOST),
  );
  return answerFollowUp({ concepts, subject, enough: NEARLY_ALL }, candidates, library);
}

/** What to quote for a question, from the page just cited or from any other. Null when no page answers it. */
export function findAnswer(
  query: string,
  thread: Thread,
  isProblem: boolean,
  library: Library,
): Answer | null {
  const { cited, leans, pointsBack } = thread;
  const alone = fitAlone(query, isProblem, library);
  const first = alone && { candidate: alone.candidate, text: excerptOf(alone, library) };
  if (isProblem || (alone && opensSubject(alone, thread))) return first;

  const subject = telling(conceptsOf(thread.subject, library.words));
  const onCited = cited === null ? null : answerOnPage(query, cited, subject, leans, library);
  if (onCited || !leans) return onCited ?? first;

  // The hint that it leans may be wrong, so a page that it plainly names is still given.
  const namesPage = alone !== null && inTitle(alone) > (pointsBack ? NEARLY_ALL : 0);
  const standsAlone = namesPage && (!pointsBack || telling(alone.concepts).length > 1);
  const saysEnough = alone !== null && !pointsBack && telling(alone.concepts).length > 2;
  return answerOnOtherPage(query, subject, thread, library) ?? (standsAlone || saysEnough ? first : null);
}
