import type { IsSameQuestion } from "../../../src/domain/saved-answers.ts";
import { termOf } from "../terms.ts";
import { OPPOSITES, type Reading, readQuestion, termsOf, type Word } from "./reading.ts";

// A page may answer whatever it mentions. A saved answer is for one question, so the two must agree in both directions.

/** The share of a saved question's key words that makes it worth showing to a model. */
const NEAR = 0.5;

export interface SavedQuestion extends Reading {
  answerTerms: Set<string>;
}

export function readSaved(question: string, answer: string): SavedQuestion {
  return { ...readQuestion(question), answerTerms: termsOf(answer) };
}

function isAmong(word: Word, others: Word[]): boolean {
  return others.some((other) => word.senses.includes(other.term) || other.senses.includes(word.term));
}

function isKey({ weight }: Word): boolean {
  return weight === "key";
}

function telling(words: Word[]): Word[] {
  return words.filter(({ weight }) => weight !== "vague");
}

function wordsOf({ asked, story }: Reading): Word[] {
  return [...asked, ...story];
}

/** One asks for a kind of answer, such as a price, that the other does not. */
function asksForMore(one: Reading, other: Reading): boolean {
  return one.kinds.some((kind) => !other.asked.some(({ senses }) => senses.includes(termOf(kind))));
}

function isTurnedRound(one: Reading, other: Reading): boolean {
  return one.origins.some((term) => other.destinations.includes(term) && !other.origins.includes(term));
}

function leavesOutOrigin(saved: Reading, question: Reading): boolean {
  return (
    question.origins.length === 0 && saved.destinations.some((term) => question.destinations.includes(term))
  );
}

function areOpposed(a: Reading, b: Reading): boolean {
  const onlyIn = (one: Reading, other: Reading, words: string[]): boolean =>
    words.some((word) => one.allWords.includes(word) && !other.allWords.includes(word));
  return OPPOSITES.some((words) => onlyIn(a, b, words) && onlyIn(b, a, words));
}

function contrast(a: Reading, b: Reading): boolean {
  const differs = (one: Reading, other: Reading): boolean =>
    asksForMore(one, other) || isTurnedRound(one, other);
  return a.isNegated !== b.isNegated || differs(a, b) || differs(b, a) || areOpposed(a, b);
}

interface Comparison {
  /** The saved question's words that count. */
  needed: Word[];
  missing: Word[];
  added: Word[];
  shared: number;
  /** It names something of which neither the saved question nor its answer speaks. */
  addsSubject: boolean;
}

function compare(saved: SavedQuestion, question: Reading): Comparison {
  const isInAnswer = ({ term }: Word): boolean => saved.answerTerms.has(term);
  // What the first asker told of themselves counts where the answer rests on it.
  const told = telling([...saved.asked, ...saved.story.filter(isInAnswer)]);
  // "To annual billing" need not say from what.
  const needed = told.filter(
    ({ term }) => !(leavesOutOrigin(saved, question) && saved.origins.includes(term)),
  );
  const added = telling(question.asked).filter((word) => !isAmong(word, wordsOf(saved)));
  return {
    needed,
    missing: needed.filter((word) => !isAmong(word, wordsOf(question))),
    added,
    shared: telling(question.asked).length - added.length,
    addsSubject: added.some((word) => isKey(word) && !isInAnswer(word)),
  };
}

/** The words allow that it is the same question, but do not show it. Something else must speak for it too. */
export function isAlike(saved: SavedQuestion, question: Reading): boolean {
  const { missing, added, shared, addsSubject } = compare(saved, question);
  const missingKeys = missing.filter(isKey).length;
  if (contrast(saved, question) || addsSubject || shared === 0) return false;
  return missingKeys === 0 || (missingKeys === 1 && shared >= 2 && !added.some(isKey));
}

/** Without the kinds that the other asks for in another way, as "when" does for "how long". */
function withOwnKinds<One extends Reading>(one: One, other: Reading): One {
  const shared = one.asked.filter((word) => isAmong(word, other.asked)).map(({ term }) => term);
  return { ...one, kinds: one.kinds.filter((kind) => !shared.includes(termOf(kind))) };
}

/** For two questions that the pages answer with one passage. Its heading names its subject, and so adds no other. */
export function isClearlyAnother(
  saved: SavedQuestion,
  question: Reading,
  headingTerms: Set<string>,
): boolean {
  const { missing, added, shared } = compare(saved, question);
  const isThing = (word: Word): boolean => isKey(word) && !word.isAction;
  const swapsThing = missing.some(isKey) && added.some(isThing);
  const dropsAction =
    missing.some((word) => isKey(word) && word.isAction) && !added.some((word) => word.isAction);
  const isNew = ({ term, senses }: Word): boolean =>
    !saved.answerTerms.has(term) && !senses.some((sense) => headingTerms.has(sense));
  return (
    shared === 0 ||
    swapsThing ||
    dropsAction ||
    added.filter(isKey).some(isNew) ||
    contrast(withOwnKinds(saved, question), withOwnKinds(question, saved))
  );
}

/** 0 when they are different questions. Of several that fit, the one with the highest is meant. */
export function fit(saved: SavedQuestion, question: Reading): number {
  if (saved.plain === question.plain) return saved.plain ? Number.MAX_SAFE_INTEGER : 0;
  if (contrast(saved, question)) return 0;
  const { needed, missing, added, shared, addsSubject } = compare(saved, question);
  const isSwapped = missing.length > 0 && added.length > 0;
  if (shared === 0 || isSwapped || missing.some(isKey)) return 0;
  // With so few words in common, any other may be the point.
  if (shared < 2 && missing.length + added.length > 0) return 0;
  if (addsSubject) return 0;
  const verbatim = needed.filter(({ term }) => wordsOf(question).some((word) => word.term === term));
  return (needed.length - missing.length + verbatim.length) / (1 + missing.length + added.length);
}

/** It may be the same question, in words that only a model can tell to be so. */
export function isNear(saved: SavedQuestion, question: Reading): boolean {
  const keys = saved.asked.filter(isKey);
  const shared = keys.filter((word) => isAmong(word, wordsOf(question)));
  return shared.length > 0 && shared.length >= NEAR * keys.length;
}

/** The message tells of nothing that the saved question does not. */
export function coversAll(saved: SavedQuestion, question: Reading): boolean {
  return question.story.filter(isKey).every((word) => isAmong(word, wordsOf(saved)));
}

export const isSameQuestion: IsSameQuestion = (question, answer, asked) =>
  fit(readSaved(question, answer), readQuestion(asked)) > 0;
