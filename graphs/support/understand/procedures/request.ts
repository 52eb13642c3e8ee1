import { findAct } from "../../../../src/domain/acts.ts";
import type { IntentClassifier } from "../../../../src/domain/intent.ts";
import type { Procedure } from "../../../../src/domain/procedures.ts";
import { ownWords } from "../../../../src/domain/quotes.ts";
import { head } from "../../../../src/domain/text.ts";
import { classifierFromExamples } from "../../../../src/models/classifier/from-examples.ts";
import type { Embedder } from "../../../../src/models/embedder.ts";
import { splitClauses } from "../../../../src/models/intents/clauses.ts";
import type { Reading } from "../read.ts";
import { subjectOf, withStandIns, wordsAbout } from "./subject.ts";
import { likeness, termsOf } from "./terms.ts";
import type { ProcedureRequest } from "./types.ts";

const starts = classifierFromExamples<string>("starts");

export async function procedureAskedFor(
  reading: Reading,
  procedures: Procedure[],
  _aids: { classifier: IntentClassifier; embedder: Embedder | null },
): Promise<ProcedureRequest | null> {
  if (findAct(reading.acts, "want_person")) return null;
  const text = head(ownWords(reading.request), 2000);
  for (const procedure of procedures) {
    const subject = subjectOf(procedure);
    for (const { start, end } of splitClauses(text)) {
      const words = wordsAbout(subject, text.slice(start, end));
      const said = termsOf(words);
      const fits = subject.wordings.some(
        ({ terms }) =>
          terms.length > 1 && terms.every(({ term }) => said.some((one) => likeness(one, term) > 0)),
      );
      if (fits && (starts.probabilities(withStandIns(subject, words)).asks ?? 0) > 0.5)
        return { procedure, isSure: true };
    }
  }
  return null;
}
