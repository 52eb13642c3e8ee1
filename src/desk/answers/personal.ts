import type { Antecedent, IntentClassifier } from "../../domain/intent.ts";
import { findPhones } from "../../domain/phones.ts";
import { isQuestion } from "../../domain/question-form.ts";
import { LONGEST_QUESTION } from "../../domain/saved-answers.ts";
import { head } from "../../domain/text.ts";
import { isStopWord } from "../../domain/words.ts";
import { loadClassifier } from "../../models/intents/classifier.ts";

// What looks personal in a text that is to be public. `known` is what we hold of its askers: names, addresses, numbers.

const SHAPES: [what: string, pattern: RegExp][] = [
  ["an email address", /(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/g],
  ["a mention", /(?<!\S)@\p{L}[\p{L}\p{N}._-]*/gu],
  [
    "a street address",
    /\b\d{1,5}[a-z]? (?:\p{Lu}\p{L}+ ){1,3}(?:St|Street|Rd|Road|Ave|Avenue|Lane|Drive|Way)\b/gu,
  ],
  [
    "a number that may be theirs",
    /#\d+|(?<![\w$€£.,-])(?!(?:19|20)\d\d\b)(?:[A-Z]{1,5}-?)?\d{4,}(?:-\d+)*\b/g,
  ],
];
/** A few words, any name, and a mark, as in "Hi Dana,". The reader says whether the words greet. */
const OPENING = /^(\p{L}+(?: \p{Ll}+){0,2})(?: @?\p{Lu}[\p{L}.'-]*){0,3} *(?:[,!.:—–-]|\n)\s*/u;
/** A name at the very end, after a dash or a few words, as in "Best regards, Dana Lee". */
const CLOSING =
  /(?<=[.!?\n])\s*(?:[—–]\s*|(\p{L}+(?: \p{L}+){0,2}?)[,!]?\s+)\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?\.?$/u;
const SURE = 0.8;
const SHORTEST_NAME = 2;

export interface PersonalDetail {
  text: string;
  what: string;
}

/** Each value, and each word of a name, since people are greeted by one. */
function formsOf(known: string[]): string[] {
  const parts = known.flatMap((value) => (/[@\d]/.test(value) ? [] : value.split(/\s+/)));
  const forms = [...new Set([...known, ...parts])].filter((form) => form.length >= SHORTEST_NAME);
  return forms.sort((a, b) => b.length - a.length);
}

function patternOf(form: string): RegExp {
  const literal = form.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  // "Will" is a name only with its capital.
  const flags = isStopWord(form.toLowerCase()) ? "gu" : "giu";
  return new RegExp(`(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, flags);
}

function withoutKnown(text: string, known: string[]): string {
  return formsOf(known).reduce((rest, form) => rest.replace(patternOf(form), ""), text);
}

/** `others` are names of any account, which count only in full. */
export function personalDetailsIn(text: string, known: string[], others: string[] = []): PersonalDetail[] {
  const matches = (pattern: RegExp, what: string): PersonalDetail[] =>
    (text.match(pattern) ?? []).map((found) => ({ text: found, what }));
  const found = [
    ...formsOf(known).flatMap((form) => matches(patternOf(form), "one of the asker's details")),
    ...others.flatMap((name) => matches(patternOf(name), "a customer's name")),
    ...findPhones(text).map(({ written }) => ({ text: written, what: "a phone number" })),
    ...SHAPES.flatMap(([what, pattern]) => matches(pattern, what)),
  ].sort((a, b) => b.text.length - a.text.length);
  return found.filter((one, at) => !found.slice(0, at).some((longer) => longer.text.includes(one.text)));
}

/** For words that were cut from the middle of one. An address or a name such as "iOS" stays as it is. */
export function asSentence(words: string): string {
  return words.replace(/^\p{Ll}+(?=[\s,'’])/u, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

let reader: IntentClassifier | undefined;

/** Whether the reader takes these words for one of those intents or topics. */
function readsAs(kinds: string[], words: string, follows: Antecedent[] = []): boolean {
  reader ??= loadClassifier();
  return reader
    .classify(words, follows)
    .intents.every(
      ({ intent, topic, confidence }) =>
        confidence >= SURE && (kinds.includes(topic) || kinds.includes(intent)),
    );
}

function withoutGreeting(text: string): string {
  return text.replace(OPENING, (all, words) => (readsAs(["greeting", "thanks"], words) ? "" : all));
}

function withoutSignature(text: string): string {
  const signsOff = (words: string): boolean =>
    readsAs(["signature", "thanks", "goodbye"], words, ["end of a request"]);
  return text.replace(CLOSING, (all, words) => (!words || signsOff(words) ? "" : all));
}

/** Without the greeting and the signature, which were for one person. */
export function withoutAddressing(text: string, known: string[]): string {
  const body = withoutSignature(withoutGreeting(text.trim()));
  const [opening = "", name = ""] = /^@?([^,:\n]{1,60})[,:]\s+/.exec(body) ?? [];
  const isName = name !== "" && withoutKnown(name, known).trim() === "";
  const rest = isName ? body.slice(opening.length) : body;
  if (rest === "" || rest === text.trim()) return text.trim();
  return asSentence(rest);
}

/** A customer's message on one line, without the sentences that ask for a person, or that ask nothing and hold something personal. */
export function publicQuestion(message: string, known: string[]): string {
  const sentences = withoutAddressing(head(message, 4 * LONGEST_QUESTION), known).split(/(?<=[.!?])\s+|\n+/);
  const forBot = sentences.filter((one) => !readsAs(["human"], one));
  const kept = forBot.filter((one) => isQuestion(one) || personalDetailsIn(one, known).length === 0);
  const rest = forBot.length > 0 ? forBot : sentences;
  return head((kept.some(isQuestion) ? kept : rest).join(" ").replace(/\s+/g, " ").trim(), LONGEST_QUESTION);
}
