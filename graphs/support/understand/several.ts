import { type Act, actOf } from "../../../src/domain/acts.ts";
import type { Antecedent, IntentClassifier } from "../../../src/domain/intent.ts";
import { shareOfWords } from "../../../src/domain/problems.ts";
import { wordsOf } from "../../../src/domain/words.ts";
import { isQuestion } from "./request.ts";

const JOINT =
  /(?<=[.!?;] |\n)|(?<= )(?=and (?:also|how|where|what|when|which|can|do|does|is) )|(?<=, )(?=(?:and )?also\b|plus )/i;
const MOST_PARTS = 8;
const MOST_ACTS = 3;
const STANDS_ALONE = 0.7;

/** The classifier finds each kind of request once. This parts two questions, or two problems, from each other. */
export function splitSameKind(act: Act, classifier: IntentClassifier): Act[] {
  const parts = act.words.split(JOINT);
  if (!["ask", "report"].includes(act.type) || parts.length > MOST_PARTS) return [act];
  const follows: Antecedent[] = [act.type === "ask" ? "page" : "problem"];
  const acts: Act[] = [];
  let words = "";
  let current: Act | null = null;
  for (const part of parts) {
    const { intents, changesSubject } = classifier.classify(part, current ? follows : []);
    const read = actOf(intents[0]);
    const isMarked =
      act.type === "ask" ? isQuestion(part) && wordsOf(part).length > 0 : changesSubject || !current;
    const standsAlone = read.type === act.type && read.confidence >= STANDS_ALONE && isMarked;
    if (standsAlone && current && shareOfWords(part, words) < 0.5 && acts.length < MOST_ACTS - 1) {
      acts.push({ ...current, words: words.trim() });
      [words, current] = ["", null];
    }
    if (standsAlone) current ??= read;
    words += part;
  }
  return current && acts.length > 0 ? [...acts, { ...current, words: words.trim() }] : [act];
}
