import { findPhones } from "../../domain/phones.ts";
import { isQuestion } from "../../domain/question-form.ts";
import { LONGEST_QUESTION } from "../../domain/saved-answers.ts";
import { head } from "../../domain/text.ts";
import { isStopWord } from "../../domain/words.ts";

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
const GREETING =
  /^(?:[Hh](?:i|ello|ey)|[Dd]ear|[Tt]hanks|Good \w+)\b(?: @?\p{Lu}[\p{L}.'-]*){0,3}(?: there| all| team)? *(?:[,!.:—–-]|\n)\s*/u;
/** As in "Best regards, Dana Lee" or "– Dana". */
const SIGNATURE =
  /(?<=[.!?\n])\s*(?:(?:(?:Best|Kind|Many) )?(?:[Tt]hanks|[Rr]egards|Cheers|Best)[,!]?\s+|[—–]\s*)\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?\.?$/u;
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

export function replaceKnown(text: string, known: string[], replacement: string): string {
  return formsOf(known).reduce((rest, form) => rest.replace(patternOf(form), replacement), text);
}

export function personalDetailsIn(text: string, known: string[]): PersonalDetail[] {
  const matches = (pattern: RegExp, what: string): PersonalDetail[] =>
    (text.match(pattern) ?? []).map((found) => ({ text: found, what }));
  const found = [
    ...formsOf(known).flatMap((form) => matches(patternOf(form), "one of the asker's details")),
    ...findPhones(text).map(({ written }) => ({ text: written, what: "a phone number" })),
    ...SHAPES.flatMap(([what, pattern]) => matches(pattern, what)),
  ].sort((a, b) => b.text.length - a.text.length);
  return found.filter((one, at) => !found.slice(0, at).some((longer) => longer.text.includes(one.text)));
}

/** Without the greeting and the signature, which were for one person. */
export function withoutAddressing(text: string, known: string[]): string {
  const body = text.trim().replace(GREETING, "").replace(SIGNATURE, "");
  const [opening = "", name = ""] = /^@?([^,:\n]{1,60})[,:]\s+/.exec(body) ?? [];
  const isName = name !== "" && replaceKnown(name, known, "").trim() === "";
  const rest = isName ? body.slice(opening.length) : body;
  if (rest === "" || rest === text.trim()) return text.trim();
  return rest.replace(/^\p{Ll}+(?=[\s,'’])/u, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

/** A customer's message on one line, without the sentences that ask nothing and hold something personal. */
export function publicQuestion(message: string, known: string[]): string {
  const sentences = withoutAddressing(head(message, 4 * LONGEST_QUESTION), known).split(/(?<=[.!?])\s+|\n+/);
  const kept = sentences.filter((one) => isQuestion(one) || personalDetailsIn(one, known).length === 0);
  const asks = kept.some(isQuestion);
  return head((asks ? kept : sentences).join(" ").replace(/\s+/g, " ").trim(), LONGEST_QUESTION);
}
