import type { Act } from "../../../../src/domain/acts.ts";
import type { IntentClassifier, ScoredIntent } from "../../../../src/domain/intent.ts";
import type { Procedure } from "../../../../src/domain/procedures.ts";
import type { Reading } from "../read.ts";
import { embedExamples } from "./by-meaning.ts";
import { isOffered, isPlain, type Match, matchByWords, worthOf } from "./by-words.ts";
import { type Aids, procedureHintedAt } from "./offer.ts";
import { isOwnWish, withoutQuotations } from "./own-wish.ts";
import { isAmong, subjectOf, wordsAbout } from "./subject.ts";
import { LIKENESS, type Term, termsOf } from "./terms.ts";
import type { ProcedureRequest } from "./types.ts";
import { readablePart } from "./values.ts";

const SURE_OF_ACT = 0.8;
const MAY_WANT_PERSON = 0.5;
/** Two procedures that fit the same words more alike than this are both possible. */
const LEAST_LEAD = 0.05;

/** The classifier does not know the operator's trade, and may hear a call for a person in "transfer my ticket". */
function wantsPerson({ type, words }: Act, procedure: Procedure, classifier: IntentClassifier): boolean {
  if (type !== "want_person") return false;
  const subject = subjectOf(procedure);
  const isOwn = (term: Term): boolean => isAmong(term, subject.terms, LIKENESS.synonym);
  const all = wordsAbout(subject, words);
  const places = termsOf(all)
    .filter(isOwn)
    .flatMap((term) => term.places);
  if (places.length === 0) return true;
  const rest = all.filter((_, at) => !places.includes(at)).join(" ");
  return classifier
    .classify(rest)
    .intents.some(({ intent, confidence }) => intent === "human" && confidence >= MAY_WANT_PERSON);
}

/** It tells of another problem too, which a start would leave unanswered. */
function tellsOfMore({ changesSubject }: Reading, rest: string, classifier: IntentClassifier): boolean {
  const isProblem = ({ intent, confidence }: ScoredIntent): boolean =>
    intent === "report_problem" && confidence >= SURE_OF_ACT;
  return changesSubject === true && classifier.classify(rest).intents.some(isProblem);
}

function areRivals(best: Match, other: Match): boolean {
  const shareWords = best.text.includes(other.text) || other.text.includes(best.text);
  return shareWords && worthOf(best) - worthOf(other) < LEAST_LEAD;
}

/** The procedure that a message asks for. Each is studied once, when first given. */
export async function procedureAskedFor(
  reading: Reading,
  procedures: Procedure[],
  aids: Aids,
): Promise<ProcedureRequest | null> {
  const { classifier, embedder } = aids;
  if (procedures.length === 0) return null;
  if (embedder) void embedExamples(procedures, embedder);
  const text = withoutQuotations(readablePart(reading.request));
  if (!text) return null;

  const [best, ...others] = procedures
    .flatMap((procedure) => {
      const match = matchByWords(procedure, text, classifier);
      return match && isOffered(match) ? { ...match, procedure } : [];
    })
    .sort((a, b) => worthOf(b) - worthOf(a));
  // Only words that fit an example can outweigh what reads as a call for a person.
  const calls = reading.acts.filter((act) =>
    best ? wantsPerson(act, best.procedure, classifier) : act.type === "want_person",
  );
  if (calls.some(({ confidence }) => reading.isSure || confidence >= SURE_OF_ACT)) return null;
  if (!best) {
    const procedure = await procedureHintedAt(text, reading, procedures, aids);
    return procedure && { procedure, isSure: false };
  }

  const isSure =
    isPlain(best) &&
    calls.length === 0 &&
    !others.some((other) => areRivals(best, other)) &&
    isOwnWish(text, best.text, subjectOf(best.procedure)) &&
    !tellsOfMore(reading, text.replace(best.text, ""), classifier);
  return { procedure: best.procedure, isSure };
}
