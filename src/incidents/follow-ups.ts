import { classifierFromExamples } from "../models/classifier/from-examples.ts";
import { likeliest } from "../models/classifier/likeliest.ts";
import { splitClauses } from "../models/intents/clauses.ts";

// What a customer writes once their ticket is linked to an incident.

type Says = "news" | "different" | "aside" | "other";

/** `news` is answered by an update. Anything else that is not sure to be `different` needs more than one. */
export type FollowUp = Exclude<Says, "aside">;

const SURE = 0.6;
const MOST_CLAUSES = 8;

const classifier = classifierFromExamples<Says>("incident-replies");

/** A word that no example of its kind has may be what the customer really wants to say. */
function saidBy(text: string, words: string[]): Says {
  const chances = classifier.probabilities(text);
  const says = likeliest(chances);
  const { vocabulary } = classifier;
  const isFamiliar = words.every(
    (word) => word === "?" || vocabulary[says].has(word) || vocabulary.aside.has(word),
  );
  return chances[says] >= SURE && (isFamiliar || says === "different") ? says : "other";
}

/** `reportsIncident` tells whether a clause only says again what is wrong. */
export function readFollowUp(text: string, reportsIncident: (clause: string) => boolean): FollowUp {
  const clauses = splitClauses(text);
  const said = clauses.slice(0, MOST_CLAUSES).map(({ words, start, end }): Says => {
    const clause = text.slice(start, end);
    const says = saidBy(clause, words);
    return says === "other" && reportsIncident(clause) ? "news" : says;
  });
  // "No, still down" is no objection.
  if (said.includes("different") && !said.includes("news")) return "different";
  const isAllRead = clauses.length <= MOST_CLAUSES && !said.includes("other");
  return isAllRead && said.includes("news") ? "news" : "other";
}
