import { withoutManners, withoutOpening } from "../../desk/commands/read.ts";
import { ownWords, wordsToSend } from "../../domain/quotes.ts";
import { classifierFromExamples } from "../../models/classifier/from-examples.ts";
import { likeliest } from "../../models/classifier/likeliest.ts";
import { toWords } from "../../models/classifier/words.ts";

// Staff's own words about incidents, learnt from examples.

type Meaning = "update" | "resolve" | "status" | "announce" | "link" | "help" | "subject" | "other";

export interface Guess {
  meaning: Exclude<Meaning, "subject" | "other">;
  /** What is to be told to customers, if the message gives it. */
  words: string;
}

const SURE = 0.7;
const MOST_WORDS = 14;
const FEW_WORDS = 4;
/** Where the words for customers may begin. */
const WORDS_START = /: ?|,? that |\s[-–—]\s|, |(?<= know) | (?=we\b|it'?s\b|there\b)/i;
const ONE_INCIDENT = /\b(?:the|this|our)(?: (?!security )\w+)? incident\b|\bincident #?\d/i;
const BETWEEN_WISHES = /[,.;!] | and /i;

const classifier = classifierFromExamples<Meaning>("incident-commands");

/** It must name its subject. Words that no example has are about something else, though a longer message may have one. */
function meaningOf(text: string): Guess["meaning"] | null {
  const { vocabulary } = classifier;
  const words = toWords(text).filter((word) => word !== "?");
  if (words.length > MOST_WORDS || !words.some((word) => vocabulary.subject.has(word))) return null;
  const chances = classifier.probabilities(text);
  const meaning = likeliest(chances);
  const unknown = words.filter((word) => !Object.values(vocabulary).some((known) => known.has(word)));
  const isSure = chances[meaning] >= SURE && unknown.length <= (words.length > FEW_WORDS ? 1 : 0);
  return isSure && meaning !== "other" && meaning !== "subject" ? meaning : null;
}

/** Whether the words speak of one incident, and are not plainly about something else, such as a search or a new ticket. */
export function speaksOfIncident(message: string): boolean {
  const line = withoutManners(ownWords(message));
  return ONE_INCIDENT.test(line) && classifier.probabilities(line).other < SURE;
}

export function guessIncidentWish(message: string): Guess | null {
  const line = withoutManners(ownWords(message));
  const whole = meaningOf(line);
  if (whole === "resolve" || whole === "status") return { meaning: whole, words: "" };
  const text = withoutOpening(message).replaceAll("’", "'");
  const start = WORDS_START.exec(text);
  const opening = start && meaningOf(`${text.slice(0, start.index)} X`);
  if (start && (opening === "update" || opening === "announce" || opening === "help"))
    return { meaning: opening, words: wordsToSend(text.slice(start.index + start[0].length)) };
  // As in "we're back, close the incident and say sorry".
  const resolves = line.split(BETWEEN_WISHES).some((wish) => meaningOf(withoutManners(wish)) === "resolve");
  const meaning = resolves ? "resolve" : whole;
  return meaning && { meaning, words: "" };
}
