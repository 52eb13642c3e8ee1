import { fromFirstOwnLine, ownWords } from "../../domain/quotes.ts";
import { isSlipFor } from "../../domain/slips.ts";
import { classifierFromExamples } from "../../models/classifier/from-examples.ts";
import { likeliest } from "../../models/classifier/likeliest.ts";
import { toWords } from "../../models/classifier/words.ts";
import { onlyAsks, withoutManners } from "./read.ts";
import { priorityMeant } from "./ticket-forms.ts";
import { timeIn } from "./times.ts";

// Staff's own words for a command. Examples teach which command is meant; code finds its ticket, time, name or tag.

type Meaning =
  | ("claim" | "assign" | "high" | "medium" | "low" | "note" | "tag" | "untag" | "snooze" | "waiting")
  | ("merge" | "resolve" | "queue" | "my_queue" | "help" | "away" | "back" | "autonomy" | "other");

const classifier = classifierFromExamples<Meaning>("commands");
const KNOWN_WORDS = new Set(Object.values(classifier.vocabulary).flatMap((words) => [...words]));

/** As the examples write them. */
const ANY_WORDS = "x";
const ANY_TIME = "sometime";
const LIKELY = 0.55;
const SURE = 0.75;
const SHORTEST_MENDED = 5;
const MENDABLE_WORDS = [...KNOWN_WORDS].filter((word) => word.length >= SHORTEST_MENDED);
const MOST_WORDS = 25;
const HARMLESS: Meaning[] = ["queue", "my_queue", "help", "autonomy"];
/** The customer is told of one, and the other cannot be undone. */
const NEVER_GUESSED: Meaning[] = ["resolve", "merge"];

const FORBIDS = /\b(?:don'?t|do not|never|shouldn'?t|should not|no need)\b/i;
const NEGATES = /\bnot\b|n't\b|\bisnt\b/i;
/** A time with none of these may be when the absence begins. */
const GIVES_RETURN = /\b(?:until|till?|back|brb|see you|for|today)\b/i;
const SECOND_COMMAND = /\b(?:and|then)\b/i;
/** As in "I'll take this, 404 again". */
const OTHER_NUMBER = /\b(?:this|it)\b.*, \D*(?<!#)\b\d+\b/i;
/** "Take Eli off it" is about a person. */
const NAME = /^\p{Lu}\p{Ll}/u;
const WHOLE_NUMBER = /^#?(\d{1,10})$/;
/** A mention has a full name. */
const WORD = /@\S+(?: \p{Lu}\p{L}+)*|#?[\p{L}\p{N}][\p{L}\p{N}'_-]*/gu;
const NOTE_START = /: ?|\s[-–—]\s|,? (?:that|saying) /;

/** A command as the manual writes it. */
export interface Guess {
  words: string;
  changesAnything: boolean;
  /** It may be carried out without asking. */
  isSure: boolean;
}

interface Parts {
  /** As the examples would write the message. */
  shape: string;
  numbers: string[];
  time: string | null;
  /** Those that no example has. */
  ownWords: string[];
}

function knownAs(word: string): string | undefined {
  if (word.startsWith("@")) return undefined;
  if (toWords(word).every((part) => KNOWN_WORDS.has(part))) return word;
  if (word.length < SHORTEST_MENDED) return undefined;
  return MENDABLE_WORDS.find((known) => isSlipFor(known, word.toLowerCase()));
}

function partsOf(text: string): Parts {
  const time = timeIn(text);
  const words = (time ? text.replace(time, ` ${ANY_TIME} `) : text).match(WORD) ?? [];
  const known = words.map(knownAs);
  return {
    shape: words
      .map((word, at) => known[at] ?? (word.endsWith("'s") ? `${ANY_WORDS}'s` : ANY_WORDS))
      .filter((word, at, all) => word !== ANY_WORDS || all[at - 1] !== ANY_WORDS)
      .join(" "),
    numbers: words.flatMap((word) => WHOLE_NUMBER.exec(word)?.[1] ?? []),
    time,
    ownWords: words.filter((_, at) => known[at] === undefined).map((word) => word.replace(/'s$/, "")),
  };
}

function likeliestMeaning({ shape }: Parts): [Meaning, number] {
  const odds = classifier.probabilities(shape);
  const meaning = likeliest(odds);
  return [meaning, odds[meaning]];
}

/** Of two levels, the one to leave comes after "from". */
function levelsIn(text: string): string[] {
  return (text.replace(/\bfrom \w+/i, "").match(WORD) ?? []).flatMap((word) => priorityMeant(word) ?? []);
}

/** The classifier sees words, and little of how they bear on each other. */
function isInDoubt(meaning: Meaning, text: string): boolean {
  const levels = levelsIn(text);
  const isNotUrgent = meaning === "low" && levels[0] === "high";
  if (NEGATES.test(text)) return !isNotUrgent;
  return new Set(levels).size > 1 || SECOND_COMMAND.test(text) || OTHER_NUMBER.test(text);
}

/** Null when a part that the command needs is missing or in doubt. */
function wordsFor(meaning: Meaning, text: string, { numbers, time, ownWords }: Parts): string | null {
  if (meaning === "merge" && [1, 2].includes(numbers.length))
    return ["merge", ...numbers.slice(0, -1), "into", numbers.at(-1)].join(" ");
  if (numbers.length > 1) return null;
  const onTicket = (verb: string, ...rest: string[]): string => [verb, ...numbers, ...rest].join(" ");
  const mentions = ownWords.filter((word) => word.startsWith("@"));
  const [named, ...others] = mentions.length > 0 ? mentions : ownWords;
  const isAboutWriter = mentions.length === 0 && numbers.length === 0;
  switch (meaning) {
    case "claim":
    case "waiting":
    case "resolve":
      return mentions.length === 0 ? onTicket(meaning) : null;
    case "assign":
      return named && others.length === 0 ? onTicket("assign", "to", named) : null;
    case "tag":
    case "untag":
      if (!named || others.length > 0 || mentions.length > 0) return null;
      return NAME.test(named) && !/tag|label/i.test(text) ? null : onTicket(meaning, named);
    case "high":
    case "medium":
    case "low":
      return onTicket("priority", NEGATES.test(text) ? meaning : (levelsIn(text).at(-1) ?? meaning));
    case "snooze":
      return time && onTicket("snooze", time);
    case "away":
      if (!isAboutWriter || (time !== null && !GIVES_RETURN.test(text)) || /\bfrom\b/i.test(text))
        return null;
      return time ? `away until ${time}` : "away";
    case "back":
      return isAboutWriter && time === null ? "back" : null;
    case "queue":
    case "my_queue":
    case "help":
      return numbers.length === 0 && ownWords.length === 0 ? meaning.replace("_", " ") : null;
    case "autonomy":
      // Whichever way it asks, it only shows the topic, with the button that changes it.
      return `autonomy ${numbers[0] ?? text}`;
    default:
      return null;
  }
}

/** Only what comes before a note's own words says that it is one. */
function guessNote(text: string): Guess | null {
  const start = NOTE_START.exec(text);
  if (!start) return null;
  const head = text.slice(0, start.index);
  if (NEGATES.test(head) || FORBIDS.test(head)) return null;
  const opening = partsOf(head);
  const [meaning, odds] = likeliestMeaning(opening);
  if (meaning !== "note" || odds < LIKELY || opening.numbers.length > 1) return null;
  const note = text.slice(start.index + start[0].length);
  return { words: `${["note", ...opening.numbers].join(" ")}: ${note}`, changesAnything: true, isSure: true };
}

export function guessCommand(written: string): Guess | null {
  const message = ownWords(written);
  // A note keeps what it quotes.
  const note = guessNote(message) && guessNote(fromFirstOwnLine(written).trim());
  if (note) return note;
  const text = withoutManners(message);
  if (text.split(" ").length > MOST_WORDS) return null;
  const parts = partsOf(text);
  const [meaning, odds] = likeliestMeaning(parts);
  const changesAnything = !HARMLESS.includes(meaning);
  if (odds < LIKELY || (changesAnything && (onlyAsks(message) || FORBIDS.test(text)))) return null;
  const words = wordsFor(meaning, text, parts);
  if (words === null) return null;
  // It holds the whole message, which is not worth asking "did you mean" about.
  if (meaning === "autonomy") return odds >= SURE ? { words, changesAnything, isSure: true } : null;
  const isSure = odds >= SURE && !NEVER_GUESSED.includes(meaning) && !isInDoubt(meaning, text);
  return { words, changesAnything, isSure };
}
