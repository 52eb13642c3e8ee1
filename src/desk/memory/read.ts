import { NOTE_FORM } from "../../domain/memory.ts";
import { fromFirstOwnLine, ownWords } from "../../domain/quotes.ts";
import { allWordsOf, isStopWord } from "../../domain/words.ts";
import { classifierFromExamples } from "../../models/classifier/from-examples.ts";
import { shapeOf } from "../../models/classifier/shape.ts";
import { withoutManners, withoutOpening } from "../commands/read.ts";

// Staff's words about memory. "remember:" is a fixed form, and examples teach the rest.

export type MemoryCommand =
  /** `account` is as it was typed. Without it, the note's words or the card say which is meant. */
  | { name: "remember"; account: string | null; text: string }
  | { name: "list_memory"; account: string | null }
  | { name: "list_findings" };

const classifier = classifierFromExamples<"pin" | "list" | "findings" | "other">("notes");
const KNOWN_WORDS = new Set(Object.values(classifier.vocabulary).flatMap((words) => [...words]));

const SURE = 0.75;
const MOST_WORDS = 16;
/** With a number, or a word such as "this", it is about a ticket. */
const NOTE_FOR_ACCOUNT = /^note (?:for|on|about) (?!ticket\b)(\p{L}[^:\n]{0,79}):(.+)$/isu;
const ACCOUNT_ID = /\b\d+\b/;
/** Where a note's own words may begin. */
const NOTE_START = /: ?|,? that |, |\s[-–—]\s/;

export function readFixedForm(text: string): MemoryCommand | null {
  const [isMatch, account = null, words = ""] = NOTE_FORM.exec(withoutOpening(text)) ?? [];
  return isMatch ? { name: "remember", account, text: words.trim() } : null;
}

/** From the first of these words to the last, since a name may hold "&" or "of". */
function spanOf(words: string[], text: string): string {
  const [first, last] = [words[0], words.at(-1)];
  if (!first || !last) return "";
  const start = ` ${text}`.indexOf(` ${first}`);
  return text.slice(start === -1 ? text.indexOf(first) : start, text.lastIndexOf(last) + last.length);
}

function meaningOf(text: string): { meaning: string; name: string | null } {
  if (text.split(" ").length > MOST_WORDS) return { meaning: "other", name: null };
  const { shape, ownWords: names } = shapeOf(text, KNOWN_WORDS);
  const [meaning = "other"] =
    Object.entries(classifier.probabilities(shape)).find(([, odds]) => odds >= SURE) ?? [];
  return { meaning, name: spanOf(names, text) || (text.match(ACCOUNT_ID)?.[0] ?? null) };
}

/** Only what comes before a note's own words says that it is one. */
function readPin(message: string): MemoryCommand | null {
  const [, account, words = ""] = NOTE_FOR_ACCOUNT.exec(message) ?? [];
  if (account && !isStopWord(allWordsOf(account)[0] ?? ""))
    return { name: "remember", account, text: words.trim() };
  const start = NOTE_START.exec(message);
  if (!start || message.endsWith("?")) return null;
  const { meaning, name } = meaningOf(message.slice(0, start.index));
  const text = message.slice(start.index + start[0].length).trim();
  return meaning === "pin" && text ? { name: "remember", account: name, text } : null;
}

export function readMemoryCommand(written: string): MemoryCommand | null {
  const pin = readFixedForm(written) ?? readPin(withoutOpening(fromFirstOwnLine(written)).trim());
  if (pin) return pin;
  const { meaning, name } = meaningOf(withoutManners(ownWords(written)));
  if (meaning === "findings" && !name) return { name: "list_findings" };
  return meaning === "list" ? { name: "list_memory", account: name } : null;
}
