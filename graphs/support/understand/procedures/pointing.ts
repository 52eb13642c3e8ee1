import type { IntentClassifier } from "../../../../src/domain/intent.ts";
import type { Procedure } from "../../../../src/domain/procedures.ts";
import { isStopWord } from "../../../../src/domain/words.ts";
import { isPlainWord } from "../../../../src/models/classifier/words.ts";
import { isListed } from "../../../../src/models/procedure-words.ts";
import { hintIn } from "./hints.ts";
import { lessonOf } from "./lesson.ts";
import { asksForIt } from "./offer.ts";
import { isOwnWish, withoutQuotations } from "./own-wish.ts";
import { actionIn, clausesOf, firstPlace, type Said } from "./said.ts";
import { readablePart } from "./values.ts";

/** Whether a message asks for a procedure by its verb and an "it", where the one `before` has named its thing. */
export function pointsBack(
  procedure: Procedure,
  message: string,
  before: string,
  classifier: IntentClassifier,
): boolean {
  const lesson = lessonOf(procedure, classifier);
  const { subject } = lesson;
  const text = withoutQuotations(readablePart(message));
  const actsOnIt = (clause: Said): boolean => {
    const verb = actionIn(clause, subject);
    if (!verb || verb.key !== subject.action?.key) return false;
    const [pointer, next = "?"] = clause.words.slice(firstPlace(verb) + 1);
    // "Cancel that meeting" has a thing of its own.
    const hasOwnThing =
      isListed(pointer, "determiners") &&
      !isListed(next, "linking") &&
      isPlainWord(next) &&
      !isStopWord(next);
    return isListed(pointer, "pointers") && !hasOwnThing;
  };
  const clause = clausesOf(text, subject).find(actsOnIt);
  if (!clause || !hintIn(readablePart(before), lesson)?.hasThing) return false;
  const words = text.slice(clause.start, clause.end);
  return asksForIt(hintIn(words, lesson)) && isOwnWish(text, words, subject);
}
