import { topicOf } from "../../../../src/domain/acts.ts";
import type { IntentClassifier } from "../../../../src/domain/intent.ts";
import type { Procedure } from "../../../../src/domain/procedures.ts";
import { likeliest } from "../../../../src/models/classifier/likeliest.ts";
import { isNegated, toWords } from "../../../../src/models/classifier/words.ts";
import { actionIn, type Said, said } from "./said.ts";
import { type Stance, stancesOf } from "./stance.ts";
import { isAmong, type Phrasing, type Subject, subjectOf, wordsAbout } from "./subject.ts";
import { LIKENESS } from "./terms.ts";

/** What a procedure's examples and look-alikes teach of how it is asked for. */
export interface Lesson {
  subject: Subject;
  /** Where the operator's example is a question, as "where is my parcel?" is, such a question asks for it. */
  ways: { phrasing: Phrasing; stances: Stance[] }[];
  /** What the built-in classifier makes of the examples. */
  topics: string[];
  notFor: (Said & { stance: Stance })[];
}

/** "How do I cancel?" is never more than an offer. */
const WORTH_OF_HOW = 0.55;
const LEAST_OF_NOT_FOR = 0.75;
const LIKE_NOT_FOR = 0.25;

const lessons = new WeakMap<Procedure, Lesson>();

function learn(procedure: Procedure, classifier: IntentClassifier): Lesson {
  const subject = subjectOf(procedure);
  const stanceOf = (words: string[]): Stance => likeliest(stancesOf(subject, words));
  const ofExamples = procedure.examples.map((example) => stanceOf(wordsAbout(subject, example)));
  const usual = ofExamples.filter(
    (one) => 2 * ofExamples.filter((other) => other === one).length >= ofExamples.length,
  );
  const ways = subject.phrasings.map((phrasing): Lesson["ways"][number] => {
    if (!phrasing.isExample)
      return { phrasing, stances: ["asks", ...usual.filter((one) => one !== "refuses")] };
    const own = stanceOf(phrasing.words);
    // The words of "don't renew my plan" ask for the opposite without their "don't".
    const isRefusal =
      own === "refuses" && isNegated(phrasing.words, phrasing.words.length, phrasing.words.length);
    if (isRefusal || own === "status" || own === "about") return { phrasing, stances: [own] };
    return { phrasing, stances: own === "refuses" ? ["asks"] : ["asks", own] };
  });
  return {
    subject,
    ways,
    topics: procedure.examples.map((example) => topicOf(classifier.classify(example).intents[0])),
    notFor: procedure.notFor.map(toWords).map((words) => ({ ...said(words), stance: stanceOf(words) })),
  };
}

export function lessonOf(procedure: Procedure, classifier: IntentClassifier): Lesson {
  const lesson = lessons.get(procedure) ?? learn(procedure, classifier);
  lessons.set(procedure, lesson);
  return lesson;
}

/** The title and examples that these clauses may be like, each with the chance that they ask for it in that way. */
export function waysOfAsking(
  { subject, ways }: Lesson,
  clauses: Said[],
): { phrasing: Phrasing; asks: number }[] {
  // Its verb's clause says whether it is wanted. The others may only set the scene.
  const deciding = clauses.findLast((clause) => actionIn(clause, subject));
  const chances = stancesOf(subject, deciding?.words ?? clauses.flatMap(({ words }) => words));
  // Where an example is "don't renew my plan", those words without the "don't" or the verb ask for the opposite.
  const refusals = ways.filter(({ stances }) => stances.includes("refuses"));
  return (refusals.length > 0 && !deciding ? refusals : ways).map(({ phrasing, stances }) => {
    const accepted = [...new Set(stances)].reduce((sum, stance) => sum + chances[stance], 0);
    const orHow = stances.includes("asks") ? Math.min(accepted + chances.how, WORTH_OF_HOW) : 0;
    return { phrasing, asks: Math.max(accepted, orHow) };
  });
}

/** It has the words of one of the operator's look-alikes, with whatever sets that apart from the examples. */
export function isRuledOut({ subject, notFor }: Lesson, clauses: Said[]): boolean {
  const terms = clauses.flatMap((clause) => clause.terms);
  const words = clauses.flatMap((clause) => clause.words);
  return notFor.some((other) => {
    if (other.words.join(" ") === words.join(" ")) return true;
    const shared = other.terms.filter((term) => isAmong(term, terms, LIKENESS.same));
    const isApart = (term: Said["terms"][number]): boolean => !isAmong(term, subject.terms, LIKENESS.same);
    const isLike = shared.length >= other.terms.length * LEAST_OF_NOT_FOR;
    if (other.terms.some(isApart)) return isLike && shared.some(isApart);
    return isLike && other.stance !== "asks" && stancesOf(subject, words)[other.stance] >= LIKE_NOT_FOR;
  });
}
