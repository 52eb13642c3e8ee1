import type { QuestionContext } from "../../../src/domain/help.ts";
import { head } from "../../../src/domain/text.ts";
import { conceptsOf, type Library, telling } from "./concepts.ts";
import { pointsBack } from "./thesaurus.ts";

const SUBJECT_LENGTH = 500;
/** A question that speaks of so many things has a subject of its own. */
const CONCEPTS_TO_STAND_ALONE = 3;
/** "A bigger size?" is no whole question, so it goes on from the last. */
const FRAGMENT = /^(?:an?|even|just|only|or) [^.!]*\?$/i;

export interface Thread {
  /** The position of the page that was last quoted. */
  cited: number | null;
  /** The question is probably about what came before. */
  leans: boolean;
  /** The last question, and the last that stood alone. */
  subject: string;
}

export function threadOf(query: string, context: QuestionContext, { pages, words }: Library): Thread {
  const { earlier = [], page, isFollowUp } = context;
  const size = (text: string): number => telling(conceptsOf(text, words)).length;
  const seemsToLean = (text: string): boolean =>
    (pointsBack(text) || FRAGMENT.test(text)) && size(text) < CONCEPTS_TO_STAND_ALONE;
  const questions = earlier.map((text) => head(text, SUBJECT_LENGTH));
  const opening = questions.findLast((text) => size(text) > 0 && !seemsToLean(text));
  const cited = pages.findIndex(({ path }) => path === page);
  const hasPast = cited !== -1 || earlier.length > 0;
  return {
    cited: cited === -1 ? null : cited,
    leans: hasPast && (isFollowUp === true || seemsToLean(query) || size(query) === 0),
    subject: [...new Set([opening, questions.at(-1)])].join(" ").trim(),
  };
}

/** The question with as much of its thread as it needs to stand alone. */
export function inThread(query: string, { leans, subject }: Thread): string {
  return leans ? `${query} ${subject}` : query;
}
