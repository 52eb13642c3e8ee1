import { type Act, topicOf } from "../../../../src/domain/acts.ts";
import type { IntentClassifier } from "../../../../src/domain/intent.ts";
import type { Procedure } from "../../../../src/domain/procedures.ts";
import type { Embedder } from "../../../../src/models/embedder.ts";
import { readConsent } from "../consent.ts";
import type { Reading } from "../read.ts";
import { nearestByMeaning } from "./by-meaning.ts";
import { ASKS, isOffered, matchByWords } from "./by-words.ts";
import { type Hint, hintIn } from "./hints.ts";
import { type Lesson, lessonOf } from "./lesson.ts";

// A needless offer costs one press, and a missed request much more. So the less else the bot has to say, the less it takes.

export interface Aids {
  classifier: IntentClassifier;
  /** The local encoder, or null when it is off. */
  embedder: Embedder | null;
}

/** For `Nearness`. `overGuess` is what it takes where the built-in reader has something to do. */
const LEAST = {
  usual: { standing: 0.3, lead: 0.05 },
  overGuess: { standing: 0.5, lead: 0.15 },
};
/** Below this lead the encoder overrules a hint that has no verb. */
const PLAINLY_OTHER = -0.1;

/** The built-in reader would only search the help pages, or reads it as it reads most of the examples. */
function hasNothingBetter({ acts, isSure }: Reading, { topics }: Lesson): boolean {
  const isLikeExamples = (act: Act): boolean =>
    2 * topics.filter((topic) => topic === topicOf(act)).length >= topics.length;
  return acts.every((act) => act.ticketId === null && (!isSure || act.type === "ask" || isLikeExamples(act)));
}

/** The desk's own words, such as "refund" and "status", are no procedure's alone. */
export function isForDesk({ acts, isSure }: Reading): boolean {
  const isDesks = ({ intent, type, ticketId }: Act): boolean =>
    intent === "billing_dispute" || (intent === "ticket_status" && (type !== "solved" || ticketId !== null));
  return isSure && acts.some(isDesks);
}

export function asksForIt(hint: Hint | null, least = ASKS.sure): hint is Hint {
  return hint !== null && hint.asks >= least && !hint.isContrary;
}

/** The procedure worth offering for a text that fits no example. */
export async function procedureHintedAt(
  text: string,
  reading: Reading,
  procedures: Procedure[],
  { classifier, embedder }: Aids,
): Promise<Procedure | null> {
  // A bare "cancel" is a no.
  if (readConsent(text)?.rest === "") return null;
  const all = procedures.map((procedure) => {
    const lesson = lessonOf(procedure, classifier);
    return { procedure, hint: hintIn(text, lesson), isOpen: hasNothingBetter(reading, lesson) };
  });
  const hinted = all
    .flatMap(({ hint, ...rest }) => (asksForIt(hint) ? { ...hint, ...rest } : []))
    .sort((a, b) => b.shared - a.shared || b.asks - a.asks);
  const byVerb = hinted.find(({ hasVerb, isOpen }) => hasVerb && (isOpen || !isForDesk(reading)));
  if (byVerb) return byVerb.procedure;

  const isForeign = reading.isFamiliar === false;
  const byThing =
    hinted.find(({ hasThing, shared, isOpen }) => isOpen && (hasThing || shared > 1))?.procedure ?? null;
  const candidates = all.filter(({ hint }) => isForeign || asksForIt(hint, ASKS.offered));
  const asksFor = (one: Procedure, other: string): boolean => isOffered(matchByWords(one, other, classifier));
  const near =
    embedder && candidates.length > 0 ? await nearestByMeaning(text, procedures, embedder, asksFor) : null;
  if (!near) return byThing;
  const nearest = candidates.find(({ procedure }) => procedure === near.procedure);
  const least = isForeign || nearest?.isOpen ? LEAST.usual : LEAST.overGuess;
  if (nearest && near.standing >= least.standing && near.lead >= least.lead) return near.procedure;
  return near.lead < PLAINLY_OTHER ? null : byThing;
}
