import { topicOf } from "../../../../src/domain/acts.ts";
import type { IntentClassifier } from "../../../../src/domain/intent.ts";
import type { Procedure } from "../../../../src/domain/procedures.ts";
import { fitOf } from "./fit.ts";
import { isRuledOut, type Lesson, lessonOf, waysOfAsking } from "./lesson.ts";
import { actsOnStranger, clausesOf, isOnSubject, type Said } from "./said.ts";
import { wordsAbout } from "./subject.ts";

/** How well the best part of a message asks for a procedure. */
export interface Match {
  /** How fully it is on the subject, from 0 to 1. */
  fit: number;
  /** How likely it is to ask for that, from 0 to 1. */
  asks: number;
  text: string;
}

const FIT = { sure: 0.84, offered: 0.62 };
export const ASKS = { sure: 0.6, offered: 0.4 };

/** The built-in topics that are narrow enough to say what a procedure is for. */
const NARROW_TOPIC =
  /^(?:billing_dispute\.(?:double|wrong|unknown|refund)|change_plan\.(?:cancel|upgrade|downgrade)|update_contact\.(?:email|phone|name))/;
const SURE_OF_TOPIC = 0.9;
const MOST_EXAMPLES = 0.75;
const FOR_SHARED_TOPIC = 0.45;
/** For each further clause that the words are spread over. */
const WHEN_SPREAD = 0.95;
const MOST_CLAUSES = 3;
function narrowTopicOf(text: string, classifier: IntentClassifier): string | null {
  const [best] = classifier.classify(text).intents;
  return best.confidence >= SURE_OF_TOPIC && NARROW_TOPIC.test(topicOf(best)) ? topicOf(best) : null;
}

function withTopic(fit: number, topic: string | null, { topics }: Lesson): number {
  if (!topic || fit >= FIT.sure) return fit;
  const share = topics.filter((one) => one === topic).length / topics.length;
  if (share === 0) return 0;
  return share >= MOST_EXAMPLES ? Math.min(Math.max(fit + FOR_SHARED_TOPIC, FIT.offered), FIT.sure) : fit;
}

export function isOffered(match: Match | null): boolean {
  return match !== null && match.fit >= FIT.offered && match.asks >= ASKS.offered;
}

export function isPlain(match: Match | null): boolean {
  return match !== null && match.fit >= FIT.sure && match.asks >= ASKS.sure;
}

export function worthOf({ fit, asks }: Match): number {
  return asks < ASKS.offered ? 0 : fit * Math.min(asks / ASKS.sure, 1);
}

function matchOf(lesson: Lesson, clauses: Said[], text: string, classifier: IntentClassifier): Match[] {
  const { subject } = lesson;
  const isElse = clauses.some((clause) => actsOnStranger(clause, subject));
  const topic = narrowTopicOf(text, classifier);
  return waysOfAsking(lesson, clauses).map(({ phrasing, asks }) => {
    const own = fitOf(phrasing, clauses, subject) * WHEN_SPREAD ** (clauses.length - 1);
    const fit = withTopic(own, topic, lesson);
    return { fit: isElse ? Math.min(own, fit) : fit, asks, text };
  });
}

/** The part of a text that comes nearest to asking for a procedure. Null if no part has any of its words. */
export function matchByWords(procedure: Procedure, text: string, classifier: IntentClassifier): Match | null {
  const lesson = lessonOf(procedure, classifier);
  const { subject } = lesson;
  const whole = wordsAbout(subject, text).join(" ");
  if (subject.phrasings.some(({ isExample, words }) => isExample && words.join(" ") === whole))
    return { fit: 1, asks: 1, text };
  const clauses = clausesOf(text, subject);

  const matches: Match[] = [];
  const settled = new Set<Said>();
  for (let length = 1; length <= MOST_CLAUSES; length++) {
    for (const [at, first] of clauses.entries()) {
      const last = clauses[at + length - 1];
      const run = clauses.slice(at, at + length);
      if (!last || !isOnSubject(first, subject) || !isOnSubject(last, subject)) continue;
      if (run.some((one) => settled.has(one))) continue;
      const isOut = isRuledOut(lesson, run);
      const found = isOut ? [] : matchOf(lesson, run, text.slice(first.start, last.end), classifier);
      // A clause that says it all has been judged, and its neighbours cannot overturn that.
      if (length === 1 && (isOut || found.some(({ fit }) => fit >= FIT.sure))) settled.add(first);
      matches.push(...found);
    }
  }
  return matches.toSorted((a, b) => worthOf(b) - worthOf(a))[0] ?? null;
}
