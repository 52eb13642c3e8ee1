import type { Values } from "../../../../src/domain/procedures.ts";
import { classifierFromExamples } from "../../../../src/models/classifier/from-examples.ts";
import { likeliest } from "../../../../src/models/classifier/likeliest.ts";
import { isIn } from "../../../../src/models/vocabulary.ts";
import { withoutValues } from "./reply-kind.ts";
import { subjectOf, withStandIns, wordsAbout } from "./subject.ts";
import { LIKENESS } from "./terms.ts";
import type { Waiting } from "./types.ts";
import { mentionsIn, readablePart, valuesAmong } from "./values.ts";

/** The headings in src/models/examples/afterwards.yaml. */
type Kind = "again" | "another" | "undo" | "chase" | "other";

export interface FollowUp {
  kind: Kind;
  /** The other thing that it names. */
  values: Values;
}

const LIKELY = 0.6;

const followUps = classifierFromExamples<Kind>("afterwards");

/** What a message says to a procedure that has just ended. Its first value is the thing that it was done to. */
export function readFollowUp(
  { procedure, wanted }: Pick<Waiting, "procedure" | "wanted">,
  message: string,
): FollowUp {
  const text = readablePart(message);
  const thing = wanted.slice(0, 1);
  const mentions = mentionsIn(text, thing, null);
  const subject = subjectOf(procedure);
  const words = wordsAbout(subject, withoutValues(text, mentions));
  // A synonym stays as it is, or "undo" would be read as "cancel".
  const chances = followUps.probabilities(withStandIns(subject, words, LIKENESS.same));
  const kind = likeliest(chances);
  const isAboutIt = chances[kind] >= LIKELY && !words.some((word) => isIn(word, "ticket"));
  const named = Object.entries(valuesAmong(mentions, thing));
  const values = Object.fromEntries(named.filter(([, value]) => value !== thing[0]?.current));
  return { kind: isAboutIt ? kind : "other", values };
}
