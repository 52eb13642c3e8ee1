import { readFileSync } from "node:fs";
import { parse } from "yaml";
import type { ValueSpec } from "../../../src/domain/procedures.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import { allWordsOf, termOf, wordsOf } from "../../../src/domain/words.ts";
import { packagePath } from "../../../src/infra/package-path.ts";
import { isListed, isVague, numberNamedBy } from "../../../src/models/procedure-words.ts";
import { readConsent } from "../understand/consent.ts";
import { literalsIn } from "../understand/procedures/literals.ts";
import { isRejectedAt } from "../understand/procedures/options.ts";
import { byPlace } from "../understand/procedures/picks.ts";
import type { Mention, Wanted } from "../understand/procedures/types.ts";

// A typed answer to "Which one do you mean?"

const NEITHER: string[] = parse(
  readFileSync(packagePath("src", "models", "examples", "picks", "neither.yaml"), "utf8"),
);
const SPEC = { name: "ticket", label: "ticket number option", type: "integer" } as ValueSpec;
/** A message with more words of its own is a request by itself. */
const MOST_OTHER_WORDS = 2;

function byNumber(text: string, count: number): number | null {
  const [word = "", ...others] = wordsOf(text).filter((one) => !SPEC.label.split(" ").includes(one));
  const number = numberNamedBy(word) ?? Number(word);
  // "That one" and "not 2" pick no number.
  const isBare = !allWordsOf(text).some(
    (one) => isListed(one, "negations") || (word === "one" && isListed(one, "determiners")),
  );
  return isBare && others.length === 0 && number >= 1 && number <= count ? number - 1 : null;
}

/** The items of which alone a word was said: their day, their number, or a word of their own. */
function byOwnWord(text: string, shown: string[], wanted: Wanted): Pick<Mention, "value" | "isRejected">[] {
  const terms = shown.map((words) => wordsOf(words).map(termOf));
  const mentions = [...text.matchAll(/[\p{L}\p{N}]+/gu)].flatMap(({ 0: word, index }) => {
    const term = termOf(wordsOf(word)[0] ?? "");
    const [value, ...others] = terms.flatMap((own, place) => (own.includes(term) ? place : []));
    return value === undefined || others.length > 0
      ? []
      : { value, isRejected: isRejectedAt(text, index, wanted) };
  });
  return mentions.filter(({ value }, at) => mentions.findIndex((first) => first.value === value) === at);
}

function byWords(text: string, shown: string[], saysMore: boolean): number | null {
  const wanted = { spec: SPEC, options: shown.map((label, value) => ({ label, value })), current: null };
  const places = byPlace(text, literalsIn(text, new Date()), wanted, []);
  // Among other words, a label's word may belong to a new request.
  const mentions = places.length > 0 || saysMore ? places : byOwnWord(text, shown, wanted);
  if (mentions.length === 0) return null;
  const [named, ...others] = mentions.filter(({ isRejected }) => !isRejected);
  if (named) return others.length === 0 ? Number(named.value) : null;
  // "Not the first" leaves the next, and "not the second" the first.
  const left = shown.findIndex((_, index) => mentions.every(({ value }) => value !== index));
  return left === -1 ? shown.length : left;
}

/** The place, from 0, of the item that a message picks. One past the last is for none of them. Null for any other message. */
export function pickIn(text: string, shown: string[]): number | null {
  const known = new Set(wordsOf([...shown, SPEC.label, "one thing"].join(" ")).map(termOf));
  const otherTerms = wordsOf(text)
    .map(termOf)
    .filter((term) => !known.has(term) && !isVague(term));
  if (isQuestion(text) || otherTerms.length > MOST_OTHER_WORDS) return null;
  const consent = readConsent(text);
  const words = ` ${allWordsOf(text).join(" ")} `;
  const turnsAllDown = NEITHER.some((phrase) => words.includes(` ${phrase} `));
  if (turnsAllDown || (consent?.answer === "no" && !consent.rest)) return shown.length;
  return byNumber(text, shown.length) ?? byWords(text, shown, otherTerms.length > 0);
}
