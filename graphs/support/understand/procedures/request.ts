import { findAct } from "../../../../src/domain/acts.ts";
import type { IntentClassifier, ScoredIntent } from "../../../../src/domain/intent.ts";
import type { Procedure } from "../../../../src/domain/procedures.ts";
import type { Embedder } from "../../../../src/models/embedder.ts";
import type { Reading } from "../read.ts";
import { embedExamples, nearestByMeaning } from "./by-meaning.ts";
import { ASKS, FIT, type Match, matchByWords, worthOf } from "./by-words.ts";
import type { ProcedureRequest } from "./types.ts";
import { readablePart } from "./values.ts";

interface Aids {
  classifier: IntentClassifier;
  /** The local encoder, or null when it is off. */
  embedder: Embedder | null;
}

const SURE_OF_ACT = 0.8;
/** Two procedures that are nearer than this are both possible. */
const LEAST_LEAD = 0.05;

function isOffered(match: Match | null): boolean {
  return match !== null && match.fit >= FIT.offered && match.asks >= ASKS.offered;
}

/** It may want a person, or tells of another problem too, which a start would leave unanswered. */
function asksForMore({ acts, changesSubject }: Reading, rest: string, classifier: IntentClassifier): boolean {
  const isProblem = ({ intent, confidence }: ScoredIntent): boolean =>
    intent === "report_problem" && confidence >= SURE_OF_ACT;
  return (
    findAct(acts, "want_person") !== undefined ||
    (changesSubject === true && classifier.classify(rest).intents.some(isProblem))
  );
}

/** The procedure that a message asks for, of those that its writer may run. Each is studied once, when first given. */
export async function procedureAskedFor(
  reading: Reading,
  procedures: Procedure[],
  { classifier, embedder }: Aids,
): Promise<ProcedureRequest | null> {
  if (procedures.length === 0) return null;
  if (embedder) void embedExamples(procedures, embedder);
  const text = readablePart(reading.request);
  const wantsPerson = reading.acts.some(
    ({ type, confidence }) => type === "want_person" && confidence >= SURE_OF_ACT,
  );
  if (!text || wantsPerson) return null;

  const matches = procedures
    .flatMap((procedure) => {
      const match = matchByWords(procedure, text, classifier);
      return match ? { ...match, procedure } : [];
    })
    .sort((a, b) => worthOf(b) - worthOf(a));
  const [best, next] = matches.filter(isOffered);
  if (best) {
    const isClear = !next || worthOf(best) - worthOf(next) >= LEAST_LEAD;
    const isPlain = best.fit >= FIT.sure && best.asks >= ASKS.sure;
    return {
      procedure: best.procedure,
      isSure: isPlain && isClear && !asksForMore(reading, text.replace(best.text, ""), classifier),
    };
  }

  // In English the words must at least name its thing, and ask for something.
  const isForeign = reading.isFamiliar === false;
  const near = matches
    .filter(({ isNear, asks }) => isNear && asks >= ASKS.sure)
    .map(({ procedure }) => procedure);
  if (!embedder || (!isForeign && near.length === 0)) return null;
  const procedure = await nearestByMeaning(text, procedures, embedder, {
    isForeign,
    asksFor: (one, other) => isOffered(matchByWords(one, other, classifier)),
  });
  return procedure && (isForeign || near.includes(procedure)) ? { procedure, isSure: false } : null;
}
