import type { Act } from "../../../../src/domain/acts.ts";
import type { IntentClassifier } from "../../../../src/domain/intent.ts";
import type { Procedure } from "../../../../src/domain/procedures.ts";
import { isQuestion } from "../../../../src/domain/question-form.ts";
import { splitClauses } from "../../../../src/models/intents/clauses.ts";
import type { Reading } from "../read.ts";
import { isOffered, isPlain, matchByWords } from "./by-words.ts";
import { hintIn } from "./hints.ts";
import { type Lesson, lessonOf } from "./lesson.ts";
import { asksForIt, isForDesk } from "./offer.ts";
import { withoutQuotations } from "./own-wish.ts";
import { readablePart } from "./values.ts";

/** What a message asks for beside the procedure that it starts. */
export interface Beside {
  procedures: Procedure[];
  /** The words of its other requests. */
  rest: string;
  /** Its words without those that ask for other procedures. */
  ownPart: string;
}

const SURE_OF_OTHER = 0.8;

/** A story, a fault or a wish for the money back belongs to the procedure. */
function isApart({ type, topic, confidence, words }: Act, { topics }: Lesson): boolean {
  if (confidence < SURE_OF_OTHER) return false;
  if (type === "ask") return isQuestion(words);
  if (type === "dispute")
    return topic !== "refund" && !topics.some((one) => one.startsWith("billing_dispute."));
  return ["sensitive", "look_up", "change", "chase", "ask_ticket"].includes(type);
}

/** It asks for the procedure plainly, or by its verb. */
function asksFor(
  procedure: Procedure,
  clause: string,
  classifier: IntentClassifier,
  read: (text: string) => Reading,
): boolean {
  const hint = hintIn(clause, lessonOf(procedure, classifier));
  return (
    isPlain(matchByWords(procedure, clause, classifier)) ||
    (asksForIt(hint) && hint.hasVerb && !isForDesk(read(clause)))
  );
}

export function askedBeside(
  started: Procedure,
  request: string,
  others: Procedure[],
  classifier: IntentClassifier,
  read: (text: string) => Reading,
): Beside {
  const text = withoutQuotations(readablePart(request));
  const lesson = lessonOf(started, classifier);
  const namesIt = (one: Procedure, clause: string): boolean => asksFor(one, clause, classifier, read);
  const isOfStarted = (clause: string): boolean => {
    const hint = hintIn(clause, lesson);
    const hasItsWords = hint !== null && !hint.isContrary && (hint.hasVerb || hint.hasThing);
    return hasItsWords || isOffered(matchByWords(started, clause, classifier));
  };

  const procedures = new Set<Procedure>();
  const rest: string[] = [];
  const own: string[] = [];
  const clauses = splitClauses(text).map(({ start, end }) => text.slice(start, end));
  // What follows another request goes with it, as in "change my email, the new one is…".
  let isInOther = false;
  for (const clause of clauses) {
    const other = namesIt(started, clause) ? undefined : others.find((one) => namesIt(one, clause));
    if (other) procedures.add(other);
    else own.push(clause);
    if (other || isOfStarted(clause)) isInOther = false;
    else if (!isInOther) {
      const { isSure, acts } = read(clause);
      isInOther = isSure && acts.some((act) => isApart(act, lesson));
    }
    if (isInOther) rest.push(clause);
  }
  return {
    procedures: [...procedures],
    rest: rest.length < clauses.length ? rest.join(", ") : "",
    ownPart: procedures.size > 0 ? own.join(", ") : request,
  };
}
