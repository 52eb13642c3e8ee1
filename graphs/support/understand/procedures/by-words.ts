import { topicOf } from "../../../../src/domain/acts.ts";
import type { IntentClassifier } from "../../../../src/domain/intent.ts";
import type { Procedure } from "../../../../src/domain/procedures.ts";
import { isNegated, toWords } from "../../../../src/models/classifier/words.ts";
import { splitClauses } from "../../../../src/models/intents/clauses.ts";
import { fitOf } from "./fit.ts";
import { actionIn, actsOnStranger, isNear, type Said, said } from "./said.ts";
import { likeliest, type Stance, stancesOf } from "./stance.ts";
import { isAmong, type Subject, subjectOf, type Wording, wordsAbout } from "./subject.ts";
import { LIKENESS } from "./terms.ts";

/** How well the best part of a message asks for a procedure. */
export interface Match {
  /** How fully it is on the subject, from 0 to 1. */
  fit: number;
  /** How likely it is to ask for that, from 0 to 1. */
  asks: number;
  /** It names the procedure's thing, though perhaps not what is to be done. */
  isNear: boolean;
  text: string;
}

interface Lesson {
  subject: Subject;
  /** Where the operator's example is a question, as "where is my parcel?" is, such a question asks for it. */
  ways: { wording: Wording; stances: Stance[] }[];
  /** What the built-in classifier makes of the examples. */
  topics: string[];
  notFor: (Said & { stance: Stance })[];
}

export const FIT = { sure: 0.84, offered: 0.62 };
export const ASKS = { sure: 0.6, offered: 0.4 };

/** The built-in topics that are narrow enough to say what a procedure is for. */
const NARROW_TOPIC =
  /^(?:billing_dispute\.(?:double|wrong|unknown|refund)|change_plan\.(?:cancel|upgrade|downgrade)|update_contact\.(?:email|phone|name))/;
const SURE_OF_TOPIC = 0.9;
const MOST_EXAMPLES = 0.75;
const FOR_SHARED_TOPIC = 0.45;
/** For each further clause that the words are spread over. */
const WHEN_SPREAD = 0.95;
const MOST_CLAUSES = { together: 3, read: 40 };
/** "How do I cancel?" is never more than an offer. */
const WORTH_OF_HOW = 0.55;
const LEAST_OF_NOT_FOR = 0.75;
const LIKE_NOT_FOR = 0.25;

const lessons = new WeakMap<Procedure, Lesson>();

function narrowTopicOf(text: string, classifier: IntentClassifier): string | null {
  const [best] = classifier.classify(text).intents;
  return best.confidence >= SURE_OF_TOPIC && NARROW_TOPIC.test(topicOf(best)) ? topicOf(best) : null;
}

function learn(procedure: Procedure, classifier: IntentClassifier): Lesson {
  const subject = subjectOf(procedure);
  const stanceOf = (words: string[]): Stance => likeliest(stancesOf(subject, words));
  const ofExamples = procedure.examples.map((example) => stanceOf(wordsAbout(subject, example)));
  const usual = ofExamples.filter(
    (one) => 2 * ofExamples.filter((other) => other === one).length >= ofExamples.length,
  );
  const ways = subject.wordings.map((wording): Lesson["ways"][number] => {
    if (!wording.isExample)
      return { wording, stances: ["asks", ...usual.filter((one) => one !== "refuses")] };
    const own = stanceOf(wording.words);
    // The words of "don't renew my plan" ask for the opposite without their "don't".
    const isRefusal =
      own === "refuses" && isNegated(wording.words, wording.words.length, wording.words.length);
    if (isRefusal || own === "status" || own === "about") return { wording, stances: [own] };
    return { wording, stances: own === "refuses" ? ["asks"] : ["asks", own] };
  });
  return {
    subject,
    ways,
    topics: procedure.examples.map((example) => topicOf(classifier.classify(example).intents[0])),
    notFor: procedure.notFor.map(toWords).map((words) => ({ ...said(words), stance: stanceOf(words) })),
  };
}

/** It has the words of one of the operator's look-alikes, with whatever sets that apart from the examples. */
function isRuledOut({ subject, notFor }: Lesson, clauses: Said[], chances: Record<Stance, number>): boolean {
  const terms = clauses.flatMap((clause) => clause.terms);
  const written = clauses.flatMap(({ words }) => words).join(" ");
  return notFor.some((other) => {
    if (other.words.join(" ") === written) return true;
    const shared = other.terms.filter((term) => isAmong(term, terms, LIKENESS.same));
    const isApart = (term: Said["terms"][number]): boolean => !isAmong(term, subject.terms, LIKENESS.same);
    const isLike = shared.length >= other.terms.length * LEAST_OF_NOT_FOR;
    if (other.terms.some(isApart)) return isLike && shared.some(isApart);
    return isLike && other.stance !== "asks" && chances[other.stance] >= LIKE_NOT_FOR;
  });
}

function withTopic(fit: number, topic: string | null, { topics }: Lesson): number {
  if (!topic || fit >= FIT.sure) return fit;
  const share = topics.filter((one) => one === topic).length / topics.length;
  if (share === 0) return 0;
  return share >= MOST_EXAMPLES ? Math.min(Math.max(fit + FOR_SHARED_TOPIC, FIT.offered), FIT.sure) : fit;
}

export function worthOf({ fit, asks }: Match): number {
  return asks < ASKS.offered ? 0 : fit * Math.min(asks / ASKS.sure, 1);
}

function matchOf(lesson: Lesson, clauses: Said[], text: string, classifier: IntentClassifier): Match[] {
  const { subject, ways } = lesson;
  // Its verb's clause says whether it is wanted. The others may only set the scene.
  const deciding = clauses.findLast((clause) => actionIn(clause, subject));
  const chances = stancesOf(subject, deciding?.words ?? clauses.flatMap(({ words }) => words));
  const isElse = clauses.some((clause) => actsOnStranger(clause, subject));
  const topic = narrowTopicOf(text, classifier);
  // Where an example is "don't renew my plan", those words without the "don't" or the verb ask for the opposite.
  const refusals = ways.filter(({ stances }) => stances.includes("refuses"));
  return (refusals.length > 0 && !deciding ? refusals : ways).flatMap(({ wording, stances }) => {
    const own = fitOf(wording, clauses, subject) * WHEN_SPREAD ** (clauses.length - 1);
    const fit = isElse ? Math.min(own, withTopic(own, topic, lesson)) : withTopic(own, topic, lesson);
    if (isElse && fit < FIT.offered) return [];
    const accepted = [...new Set(stances)].reduce((sum, stance) => sum + chances[stance], 0);
    const orHow = stances.includes("asks") ? Math.min(accepted + chances.how, WORTH_OF_HOW) : 0;
    return {
      fit,
      asks: Math.max(accepted, orHow),
      isNear: clauses.some((clause) => isNear(clause, subject)),
      text,
    };
  });
}

/** The part of a text that comes nearest to asking for a procedure. Null if no part has any of its words. */
export function matchByWords(procedure: Procedure, text: string, classifier: IntentClassifier): Match | null {
  const lesson = lessons.get(procedure) ?? learn(procedure, classifier);
  lessons.set(procedure, lesson);
  const { subject } = lesson;
  const whole = wordsAbout(subject, text).join(" ");
  if (subject.wordings.some(({ isExample, words }) => isExample && words.join(" ") === whole))
    return { fit: 1, asks: 1, isNear: true, text };
  const clauses = splitClauses(text)
    .slice(0, MOST_CLAUSES.read)
    .map(({ start, end }) => ({ start, end, ...said(wordsAbout(subject, text.slice(start, end))) }));
  const isOnSubject = ({ terms }: Said): boolean => terms.some((term) => isAmong(term, subject.terms));

  const matches: Match[] = [];
  const settled = new Set<Said>();
  for (let length = 1; length <= MOST_CLAUSES.together; length++) {
    for (const [at, first] of clauses.entries()) {
      const last = clauses[at + length - 1];
      const run = clauses.slice(at, at + length);
      if (!last || !isOnSubject(first) || !isOnSubject(last) || run.some((one) => settled.has(one))) continue;
      const words = run.flatMap((clause) => clause.words);
      const isOut = isRuledOut(lesson, run, stancesOf(subject, words));
      const found = isOut ? [] : matchOf(lesson, run, text.slice(first.start, last.end), classifier);
      // A clause that says it all has been judged, and its neighbours cannot overturn that.
      if (length === 1 && (isOut || found.some(({ fit }) => fit >= FIT.sure))) settled.add(first);
      matches.push(...found);
    }
  }
  return (
    matches.toSorted(
      (a, b) => worthOf(b) - worthOf(a) || Number(b.isNear) - Number(a.isNear) || b.asks - a.asks,
    )[0] ?? null
  );
}
