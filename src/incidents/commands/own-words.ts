import { withoutManners, withoutOpening } from "../../desk/commands/read.ts";
import { ownWords, wordsToSend } from "../../domain/quotes.ts";
import { classifierFromExamples } from "../../models/classifier/from-examples.ts";
import { likeliest } from "../../models/classifier/likeliest.ts";
import { toWords } from "../../models/classifier/words.ts";

// Staff's own words about incidents, learnt from examples. A guess leads only to a list, a preview or advice.

type Meaning = "update" | "resolve" | "status" | "announce" | "help" | "other";

export interface Guess {
  meaning: Exclude<Meaning, "other">;
  /** What is to be told to customers, if the message gives it. */
  words: string;
}

const SURE = 0.7;
const MOST_WORDS = 14;
/** Where the words for customers may begin. */
const WORDS_START = /: ?|,? that |\s[-–—]\s|, |(?<= know) | (?=we\b|it'?s\b|there\b)/i;

const classifier = classifierFromExamples<Meaning>("incident-commands");

/** One new word is allowed only for an announcement, where it is a tier or a tag. */
function meaningOf(text: string): Meaning {
  const words = toWords(text).filter((word) => word !== "?");
  if (words.length > MOST_WORDS) return "other";
  const chances = classifier.probabilities(text);
  const meaning = likeliest(chances);
  const unknown = words.filter(
    (word) => !Object.values(classifier.vocabulary).some((known) => known.has(word)),
  );
  return chances[meaning] >= SURE && unknown.length <= (meaning === "announce" ? 1 : 0) ? meaning : "other";
}

export function guessIncidentWish(message: string): Guess | null {
  const whole = meaningOf(withoutManners(ownWords(message)));
  if (whole === "resolve" || whole === "status") return { meaning: whole, words: "" };
  const text = withoutOpening(message).replaceAll("’", "'");
  const start = WORDS_START.exec(text);
  const opening = start ? meaningOf(`${text.slice(0, start.index)} X`) : "other";
  if (start && (opening === "update" || opening === "announce" || opening === "help"))
    return { meaning: opening, words: wordsToSend(text.slice(start.index + start[0].length)) };
  return whole === "other" ? null : { meaning: whole, words: "" };
}
