import type { Antecedent } from "../../domain/intent.ts";
import { blend } from "../classifier/by-meaning.ts";
import { isRequest } from "./labels.ts";
import { type Reading, read } from "./reading.ts";

// What the encoder adds to the reading of a whole message.

/** Where the words are known they are the better guide, since they show a "not" or a tense that a vector blurs. */
const LEAST_SHARE = 0.35;
/** The shares of known words between which they go from no say to their full say. */
const FAMILIAR = { none: 0.3, full: 0.7 };
/** Meaning alone is wrong about one time in six, so it is never unmistakable. */
const MOST_CONFIDENCE = 0.89;
/** Too little to close a ticket without asking. */
const MOST_CONFIDENCE_OF_SOLVED = 0.6;
/** A request that is let go as small talk is lost, so only these are believed, and only when brief and plain. */
const COURTESY = { topics: ["greeting", "thanks", "goodbye"], longest: 60, leastConfidence: 0.7 };
/** These call the leads, and their odds have been raised. In doubt, the asker is offered a person instead. */
const ALARM = { groups: ["human", "billing_dispute", "security", "leaving"], leastConfidence: 0.65 };

/** The probability of each label by both, for a text with this share of known words. */
export function withMeaning(byWords: number[], byMeaning: number[], familiar: number): number[] {
  const trust = Math.min(Math.max((familiar - FAMILIAR.none) / (FAMILIAR.full - FAMILIAR.none), 0), 1);
  return blend(byWords, byMeaning, 1 - trust * (1 - LEAST_SHARE));
}

function isBelieved({ label, confidence }: Reading, text: string): boolean {
  if (isRequest(label)) return !ALARM.groups.includes(label.group) || confidence >= ALARM.leastConfidence;
  const isCourtesy = COURTESY.topics.includes(label.topic) && text.length <= COURTESY.longest;
  return isCourtesy && confidence >= COURTESY.leastConfidence;
}

/** A text whose words are unknown, as those of another language are. */
export function readByMeaning(
  text: string,
  chances: number[],
  wordCount: number,
  follows: Antecedent[],
): Reading {
  const reading = read(chances, wordCount, follows);
  if (!isBelieved(reading, text)) return { ...reading, confidence: 0 };
  const most = reading.label.group === "solved" ? MOST_CONFIDENCE_OF_SOLVED : MOST_CONFIDENCE;
  return { ...reading, confidence: Math.min(reading.confidence, most) };
}
