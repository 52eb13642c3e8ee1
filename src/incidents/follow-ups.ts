import { allWordsOf, isStopWord, termOf } from "../domain/words.ts";
import { classifierFromExamples } from "../models/classifier/from-examples.ts";
import { likeliest } from "../models/classifier/likeliest.ts";
import { splitClauses } from "../models/intents/clauses.ts";

// What a customer writes once their ticket is linked to an incident.

type Says = "news" | "different" | "no" | "aside" | "other";

/** `news` is answered by an update. A bare `no` may answer anything, and `other` needs more than an update. */
export type FollowUp = Exclude<Says, "aside">;

/** What is known of one incident's words. */
export interface IncidentWords {
  isReportedBy(text: string): boolean;
  /** The stems of its title. */
  terms: Set<string>;
}

const SURE = 0.6;
const MOST_CLAUSES = 8;
/** "Separate thing: can we add seats?" brings up a second matter. It does not say that the incident is not theirs. */
const CHANGE_OF_SUBJECT =
  /^(?:separate thing|separately|unrelated,? but)\b|\b(?:separate|unrelated|different) (?:question|topic|note)\b/i;

const classifier = classifierFromExamples<Says>("incident-replies");
const USUAL_TERMS = new Set([...classifier.vocabulary.news, ...classifier.vocabulary.aside].map(termOf));

/** A word that is new may be what the customer really wants to say, as in "the failing export shows our password". */
function addsNothing(clause: string, { terms }: IncidentWords): boolean {
  return allWordsOf(clause).every(
    (word) =>
      isStopWord(word) || /^\d+$/.test(word) || USUAL_TERMS.has(termOf(word)) || terms.has(termOf(word)),
  );
}

function saidBy(clause: string, incident: IncidentWords): Says {
  const chances = classifier.probabilities(clause);
  if (chances.no + chances.different >= SURE) return chances.no > chances.different ? "no" : "different";
  const likely = likeliest(chances);
  const says = chances[likely] >= SURE ? likely : "other";
  if (!addsNothing(clause, incident)) return "other";
  return says === "other" && incident.isReportedBy(clause) ? "news" : says;
}

export function readFollowUp(text: string, incident: IncidentWords): FollowUp {
  if (CHANGE_OF_SUBJECT.test(text)) return "other";
  const clauses = splitClauses(text);
  const said = clauses
    .slice(0, MOST_CLAUSES)
    .map(({ start, end }) => saidBy(text.slice(start, end), incident));
  if (said.includes("different") && !said.includes("news")) return "different";
  if (clauses.length > MOST_CLAUSES || said.includes("other") || said.includes("different")) return "other";
  if (said.includes("news")) return "news";
  return said.includes("no") ? "no" : "other";
}
