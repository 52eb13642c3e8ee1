import type { Antecedent, Classification } from "../../domain/intent.ts";
import { blend } from "../classifier/by-meaning.ts";
import { isNegated } from "../classifier/words.ts";
import { isDenial, isRequest, LABELS } from "./labels.ts";
import { type Reading, read } from "./reading.ts";

// What the encoder adds to the reading of a whole message.

/** Where the words are known they are the better guide, since they show a "not" or a tense that a vector blurs. */
const LEAST_SHARE = 0.35;
/** The shares of known words between which they go from no say to their full say. */
const FAMILIAR = { none: 0.3, full: 0.7 };
/** Meaning alone is too often wrong to be unmistakable. */
const MOST_CONFIDENCE = 0.89;
/** Too little to close a ticket without asking. */
const MOST_CONFIDENCE_OF_SOLVED = 0.6;
/** A request that is let go as small talk is lost, so only these are believed, and only when brief and plain. */
const COURTESY = { topics: ["greeting", "thanks", "goodbye"], longest: 60, leastConfidence: 0.7 };
/** These call the leads, and their odds have been raised. In doubt, or at a hint of a "not", the asker is offered a person instead. */
const ALARM = {
  groups: ["human", "billing_dispute", "security", "leaving"],
  leastConfidence: 0.65,
  mostDenial: 0.02,
};

/** A question that is taken for "show my record" gets no answer and no offer of a person. */
const LEAST_CONFIDENCE_OF_RECORD = 0.8;
const PLAIN_BY_WORDS = 0.97;
const LEAST_NONSENSE = 0.1;
/** In words. Most things that are said so briefly are among the examples. */
const LONGEST_BRIEF = 3;

/** The probability of each label by both, for a text with this share of known words. */
export function withMeaning(byWords: number[], byMeaning: number[], familiar: number): number[] {
  const trust = Math.min(Math.max((familiar - FAMILIAR.none) / (FAMILIAR.full - FAMILIAR.none), 0), 1);
  return blend(byWords, byMeaning, 1 - trust * (1 - LEAST_SHARE));
}

function isBelieved(
  { label, confidence }: Reading,
  text: string,
  chances: number[],
  follows: Antecedent[],
): boolean {
  if (!isRequest(label)) {
    // Beside a problem, thanks may also say that it is over, and its owner should read that.
    const isCourtesy =
      COURTESY.topics.includes(label.topic) &&
      text.length <= COURTESY.longest &&
      !follows.includes("problem");
    return isCourtesy && confidence >= COURTESY.leastConfidence;
  }
  if (label.topic === "record") return confidence >= LEAST_CONFIDENCE_OF_RECORD;
  if (!ALARM.groups.includes(label.group)) return true;
  return confidence >= ALARM.leastConfidence && (chances[LABELS.findIndex(isDenial)] ?? 0) < ALARM.mostDenial;
}

/** Whether the encoder takes the text for gibberish. */
export function isNonsense(byMeaning: number[]): boolean {
  return (byMeaning[LABELS.length] ?? 0) >= LEAST_NONSENSE;
}

/** Where the words are sure, the encoder must have something to add. */
export function betterOf(byWords: Classification, byBoth: Classification, words: string[]): Classification {
  if (!byWords.sure) return byBoth;
  // A missed dispute or request for a person costs more than a needless call.
  if (ALARM.groups.includes(byWords.intents[0].intent)) return byWords;
  // Names make a plain request unfamiliar too.
  if (byBoth.isByMeaning) return byWords.intents[0].intent === "small_talk" ? byBoth : byWords;
  const isPlain = words.length <= LONGEST_BRIEF || byWords.intents[0].confidence >= PLAIN_BY_WORDS;
  // A vector hardly shows a "not", so there it may not turn the words' reading into a call for the leads.
  const mayDenyAlarm =
    ALARM.groups.includes(byBoth.intents[0].intent) && isNegated(words, words.length, words.length);
  return !byBoth.sure || isPlain || mayDenyAlarm ? byWords : byBoth;
}

/** A text whose words are unknown, as those of another language are. */
export function readByMeaning(
  text: string,
  chances: number[],
  wordCount: number,
  follows: Antecedent[],
): Reading {
  const reading = read(chances, wordCount, follows);
  if (!isBelieved(reading, text, chances, follows)) return { ...reading, confidence: 0 };
  const most = reading.label.group === "solved" ? MOST_CONFIDENCE_OF_SOLVED : MOST_CONFIDENCE;
  return { ...reading, confidence: Math.min(reading.confidence, most) };
}
