import { fromFirstOwnLine, wordsToSend } from "../../domain/quotes.ts";
import { wordCount } from "../../domain/text.ts";
import { classifierFromExamples } from "../../models/classifier/from-examples.ts";
import { isNegated, toWords } from "../../models/classifier/words.ts";
import { withoutManners, withoutOpening } from "../commands/read.ts";
import { asSentence } from "./personal.ts";

// What staff type about saved answers: an exact command, or their own words, which are learnt from examples.

/** `text` is the right answer, if the message gives it. */
export type AnswerRequest =
  | { name: "correct" | "save_reply"; ticketId: number | null; text: string }
  | { name: "answer_gap"; id: string; text: string }
  | { name: "delete_answer"; id: number }
  | { name: "saved_answers"; words: string }
  | { name: "gaps" };

type Meaning =
  "lead_in" | "subject" | "correct" | "save_reply" | "delete_answer" | "saved_answers" | "gaps" | "other";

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
const FEW_WORDS = 3;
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

/** It must name its subject. Words that no example has are about something else, though a long message may have one. */
function meaningOf(text: string, mayHaveNewWord: boolean): Meaning {
  const { vocabulary } = classifier;
  const words = toWords(text).filter((word) => word !== "?");
  if (!words.some((word) => vocabulary.subject.has(word))) return "other";
  const odds = Object.entries(classifier.probabilities(text)) as [Meaning, number][];
  const [meaning = "other"] = odds.find(([, share]) => share >= SURE) ?? [];
  const unknown = words.filter((word) => !vocabulary[meaning].has(word) && !vocabulary.correct.has(word));
  return unknown.length <= (mayHaveNewWord && words.length > FEW_WORDS ? 1 : 0) ? meaning : "other";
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
    const words = toWords(opening);
    const leadsIn =
      classifier.vocabulary.lead_in.has(words.at(-1) ?? "") && !isNegated(words, words.length - 1, 1);
    const mayEndHere = mark.trim() !== "" || leadsIn;
    if (!mayEndHere || meaningOf(`${opening} X`, colon !== -1) !== "correct") continue;
    const rest = wordsToSend(text.slice(index + mark.length));
    // "That's wrong. What is the policy?" asks again.
    if (colon === -1 && rest.endsWith("?")) return null;
    const answer = mark.trim() === "" ? rest.replace(/^that (?!is\b)/, "") : rest;
    return { name: "correct", ticketId: numberIn(opening), text: colon === -1 ? asSentence(answer) : answer };
  }
  return null;
}

/** A guess leads only to a list or a preview, except that a deletion must give its number and is then asked about. */
export function guessAnswerRequest(message: string): AnswerRequest | null {
  const line = withoutManners(message);
  const isShort = wordCount(line) <= MOST_WORDS && !line.includes(":");
  const correction = correctionIn(withoutOpening(fromFirstOwnLine(message)));
  const name = isShort ? meaningOf(line, correction === null) : "other";
  const number = numberIn(line);
  if (name === "correct" || name === "save_reply") return { name, ticketId: number, text: "" };
  if (name === "delete_answer") return number === null ? null : { name, id: number };
  if (name === "saved_answers") return { name, words: "" };
  return name === "gaps" ? { name } : correction;
}
