import { fromFirstOwnLine, wordsToSend } from "../../domain/quotes.ts";
import { wordCount } from "../../domain/text.ts";
import { classifierFromExamples } from "../../models/classifier/from-examples.ts";
import { toWords } from "../../models/classifier/words.ts";
import { withoutManners, withoutOpening } from "../commands/read.ts";

// What staff type about saved answers: an exact command, or their own words, which are learnt from examples.

/** `text` is the right answer, if the message gives it. */
export type AnswerRequest =
  | { name: "correct" | "save_reply"; ticketId: number | null; text: string }
  | { name: "answer_gap"; id: string; text: string }
  | { name: "delete_answer"; id: number }
  | { name: "saved_answers"; words: string }
  | { name: "gaps" };

type Meaning = "lead_in" | "correct" | "save_reply" | "delete_answer" | "saved_answers" | "gaps" | "other";

const classifier = classifierFromExamples<Meaning>("answer-commands");

const TICKET = String.raw`(?: (?:ticket )?#?(\d{1,10}))?`;
const CORRECT = new RegExp(`^correct(?: answer)?${TICKET} ?:(.*)$`, "is");
const SAVE = new RegExp(`^save (?:answer|reply)${TICKET}$`, "i");
const ANSWER_GAP = /^answer gap #?(\d{1,15})(?: ?:(.*))?$/is;
const DELETE = /^delete (?:saved )?answer #?(\d{1,10})$/i;
const LIST = /^saved answers(?: about (.{1,80}))?$/i;
/** Where a lead's own words may end, and the right answer begin. */
const BREAK = /:\s*|\s[-–—]\s|[,.!]\s+|\s+/g;
const MOST_WORDS = 16;
const SURE = 0.7;

/** A command as the manual writes it, which needs no mention under a card. */
export function readAnswerCommand(message: string): AnswerRequest | null {
  const whole = withoutOpening(message);
  const [isCorrection, ticket, words = ""] = CORRECT.exec(whole) ?? [];
  if (isCorrection)
    return { name: "correct", ticketId: ticket ? Number(ticket) : null, text: wordsToSend(words) };
  const [, gap, answer = ""] = ANSWER_GAP.exec(whole) ?? [];
  if (gap) return { name: "answer_gap", id: gap, text: wordsToSend(answer) };
  const line = withoutManners(message);
  const [isSave, saved] = SAVE.exec(line) ?? [];
  if (isSave) return { name: "save_reply", ticketId: saved ? Number(saved) : null, text: "" };
  const [, deleted] = DELETE.exec(line) ?? [];
  if (deleted) return { name: "delete_answer", id: Number(deleted) };
  const [isList, about = ""] = LIST.exec(line) ?? [];
  if (isList) return { name: "saved_answers", words: about };
  return /^gaps$/i.test(line) ? { name: "gaps" } : null;
}

/** Words that none of its examples have are about something else. */
function meaningOf(words: string, unknownAllowed: number): Meaning {
  const odds = Object.entries(classifier.probabilities(words)) as [Meaning, number][];
  const [meaning = "other"] = odds.find(([, share]) => share >= SURE) ?? [];
  const known = [classifier.vocabulary[meaning], classifier.vocabulary.correct];
  const unknown = toWords(words).filter((word) => word !== "?" && !known.some((set) => set.has(word)));
  return unknown.length <= unknownAllowed ? meaning : "other";
}

function numberIn(words: string): number | null {
  const [digits] = /\b\d{1,10}\b/.exec(words) ?? [];
  return digits ? Number(digits) : null;
}

/** The examples of a correction mark with an X where the right answer begins. The latest such place wins. */
function correctionIn(text: string): AnswerRequest | null {
  const breaks = [...text.matchAll(BREAK)].slice(0, MOST_WORDS);
  const colon = breaks.findIndex(([mark]) => mark.startsWith(":"));
  for (const { 0: mark, index } of (colon === -1 ? breaks : breaks.slice(colon, colon + 1)).reverse()) {
    const opening = text.slice(0, index);
    const last = toWords(opening).at(-1) ?? "";
    const mayEndHere = mark.trim() !== "" || classifier.vocabulary.lead_in.has(last);
    if (mayEndHere && meaningOf(`${opening} X`, colon === -1 ? 0 : 1) === "correct")
      return {
        name: "correct",
        ticketId: numberIn(opening),
        text: wordsToSend(text.slice(index + mark.length)),
      };
  }
  return null;
}

/** A guess leads only to a list or a preview, except that a deletion must give its number and is then asked about. */
export function guessAnswerRequest(message: string): AnswerRequest | null {
  const line = withoutManners(message);
  const isShort = wordCount(line) <= MOST_WORDS && !line.includes(":");
  const correction = correctionIn(withoutOpening(fromFirstOwnLine(message)));
  const name = isShort ? meaningOf(line, correction ? 0 : 1) : "other";
  const number = numberIn(line);
  if (name === "correct" || name === "save_reply") return { name, ticketId: number, text: "" };
  if (name === "delete_answer") return number === null ? null : { name, id: number };
  if (name === "saved_answers") return { name, words: "" };
  return name === "gaps" ? { name } : correction;
}
