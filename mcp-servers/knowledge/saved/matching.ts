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

/** 0 when they are different questions. Of several that fit, the one with the highest is meant. */
export function fit(saved: SavedQuestion, question: Reading): number {
  if (saved.plain === question.plain) return saved.plain ? Number.MAX_SAFE_INTEGER : 0;
  if (contrast(saved, question)) return 0;
  const isInAnswer = ({ term }: Word): boolean => saved.answerTerms.has(term);
  // What the first asker told of themselves counts where the answer rests on it.
  const needed = telling([...saved.asked, ...saved.story.filter(isInAnswer)]);
  const missing = needed.filter((word) => !isAmong(word, wordsOf(question)));
  const added = telling(question.asked).filter((word) => !isAmong(word, wordsOf(saved)));
  const shared = telling(question.asked).length - added.length;
  const isSwapped = missing.length > 0 && added.length > 0;
  if (shared === 0 || isSwapped || missing.some(isKey)) return 0;
  // With so few words in common, any other may be the point.
  if (shared < 2 && missing.length + added.length > 0) return 0;
  if (added.some((word) => isKey(word) && !isInAnswer(word))) return 0;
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
