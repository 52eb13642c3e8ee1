import { casual, type ParsedResult } from "chrono-node/en";
import { DateTime } from "luxon";
import { isQuestion } from "../../../src/domain/question-form.ts";
import { ownWords } from "../../../src/domain/quotes.ts";
import { wordCount } from "../../../src/domain/text.ts";
import { termOf, wordsOf } from "../../../src/domain/words.ts";
import { classifierFromExamples } from "../../../src/models/classifier/from-examples.ts";
import { shapeOf } from "../../../src/models/classifier/shape.ts";
import { takePeriod } from "../../analytics/built-in/period.ts";

// Whether a message refers to an earlier conversation. Examples decide that, and a library reads the date.

/** A problem is back `again`; they want the `same` as before, whatever that was; or they want the earlier `answer`. */
const WANTS = ["again", "same", "answer"] as const;

type Want = (typeof WANTS)[number];

/** ISO dates, both included. */
export interface Days {
  from: string;
  to: string;
}

export interface Reference {
  wants: Want;
  /** When the earlier one was, if they say. */
  days: Days | null;
  /** The days that they may also mean, since people are loose about dates. */
  nearDays: Days | null;
  /** The stems of the words that say what it was about. */
  subject: string[];
  /** The stems of all that follows "about". Some are too common for a subject, but tell two matters apart. */
  details: string[];
  /** The message without its dates. */
  text: string;
}

const classifier = classifierFromExamples<Want | "forget" | "other">("recall");
const KNOWN_WORDS = new Set(Object.values(classifier.vocabulary).flatMap((words) => [...words]));
/** People use these to refer back, so they say nothing of the subject. */
const REFERRING_TERMS = new Set(WANTS.flatMap((want) => [...classifier.vocabulary[want]].map(termOf)));

const SURE = 0.6;
/** Below this, not even a model is shown the earlier matters. */
const POSSIBLE = 0.25;
/** As the examples write it. */
const ANY_TIME = "sometime";
const FEWEST_WORDS = 3;
const LENGTH_READ = 600;
export const SENTENCE_END = /(?<=[.!?])\s+|\n+/;
/** What follows is the subject of a question. */
const SUBJECT_START = /(?<= (?:about|regarding) ).*/i;
const SURE_TO_FORGET = 0.8;

function isEarlier({ start, index }: ParsedResult, text: string, now: DateTime): boolean {
  if (start.tags().has("casualReference/now")) return false;
  // "It is back today" gives no date for the first time.
  if (start.tags().has("casualReference/today")) return /\bearlier $/i.test(text.slice(0, index));
  const namesDay = (["day", "weekday", "month"] as const).some((part) => start.isCertain(part));
  const isRelative = [...start.tags()].some((tag) => /^(?:result\/relative|casualReference)/.test(tag));
  return isRelative ? dayOf(start) <= now.toFormat("yyyy-MM-dd") : namesDay;
}

function dayOf(read: ParsedResult["start"]): string {
  return DateTime.utc(read.get("year") ?? 0, read.get("month") ?? 0, read.get("day") ?? 0).toFormat(
    "yyyy-MM-dd",
  );
}

function timesIn(text: string, now: DateTime): ParsedResult[] {
  return casual
    .parse(text, new Date(now.year, now.month - 1, now.day, now.hour))
    .filter((time) => isEarlier(time, text, now));
}

function withoutTimes(text: string, times: ParsedResult[], instead: string): string {
  return times.reduce((rest, time) => rest.replace(time.text, ` ${instead}`), text);
}

/** A named day may be the one a week before, and any other date may be out by a part of its distance. */
function daysOf(time: ParsedResult, now: DateTime): Pick<Reference, "days" | "nearDays"> {
  const days = takePeriod(time.text, now).period ?? { from: dayOf(time.start), to: dayOf(time.start) };
  const [from, to] = [
    DateTime.fromISO(days.from, { zone: now.zone }),
    DateTime.fromISO(days.to, { zone: now.zone }),
  ];
  const leeway = Math.ceil(Math.min(now.diff(from, "days").days / 3, 10)) || 1;
  const isToday = time.start.isCertain("weekday") && from.hasSame(now, "day");
  const nearDays = {
    from: from.minus({ days: isToday ? 7 : leeway }).toFormat("yyyy-MM-dd"),
    to: to.plus({ days: leeway }).toFormat("yyyy-MM-dd"),
  };
  return { days, nearDays };
}

interface Sentence {
  /** That it refers back at all. */
  odds: number;
  wants: Want;
  time: ParsedResult | undefined;
}

function readSentence(text: string, now: DateTime): Sentence {
  const times = timesIn(text, now);
  const odds = classifier.probabilities(shapeOf(withoutTimes(text, times, ANY_TIME), KNOWN_WORDS).shape);
  const wants = WANTS.reduce((best, next) => (odds[next] > odds[best] ? next : best));
  return { odds: 1 - odds.other - odds.forget, wants, time: times[0] };
}

/** A subject can have words that the examples know in another sense, so a sentence is also read without it. */
function readingsOf(text: string, now: DateTime): Sentence[] {
  const whole = readSentence(text, now);
  if (!isQuestion(text) || !SUBJECT_START.test(text)) return [whole];
  const bare = readSentence(text.replace(SUBJECT_START, "X?"), now);
  return bare.wants === "answer" ? [whole, { ...bare, time: whole.time }] : [whole];
}

/** The sentence that most likely refers back. Two may do so only together. */
function likeliestIn(text: string, now: DateTime): Sentence {
  const sentences = text.split(SENTENCE_END);
  return (sentences.length === 2 ? [...sentences, text] : sentences)
    .flatMap((sentence) => readingsOf(sentence, now))
    .reduce((best, next) => (next.odds > best.odds ? next : best));
}

function wordsRead(written: string): string {
  return ownWords(written).slice(0, LENGTH_READ);
}

/** `now` is in the desk's time zone. */
export function readReference(written: string, now: DateTime): Reference | null {
  const text = wordsRead(written);
  const { odds, wants, time: inSentence } = likeliestIn(text, now);
  if (odds < SURE || wordCount(text) < FEWEST_WORDS) return null;
  const times = timesIn(text, now);
  const time = inSentence ?? times[0];
  const rest = withoutTimes(text, times, "");
  const terms = wordsOf(rest).map(termOf);
  return {
    wants,
    ...(time ? daysOf(time, now) : { days: null, nearDays: null }),
    subject: [...new Set(terms.filter((term) => !REFERRING_TERMS.has(term)))],
    details: wordsOf(SUBJECT_START.exec(rest)?.[0] ?? "").map(termOf),
    text: rest,
  };
}

export function mayReferBack(written: string): boolean {
  return likeliestIn(wordsRead(written), DateTime.now()).odds >= POSSIBLE;
}

/** As in "forget everything I told you". */
export function asksToBeForgotten(written: string): boolean {
  return classifier.probabilities(shapeOf(wordsRead(written), KNOWN_WORDS).shape).forget >= SURE_TO_FORGET;
}
