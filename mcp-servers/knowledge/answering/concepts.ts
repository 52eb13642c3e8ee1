import type { IndexedPage } from "../page.ts";
import type { WordIndex } from "../ranking/word-index.ts";
import { termOf } from "../terms.ts";
import type { Label } from "./reading.ts";
import {
  circumstancesIn,
  faultOf,
  isAction,
  isOrdinary,
  isVague,
  meaningsOf,
  synonymsOf,
} from "./thesaurus.ts";
import { asPagesWrite } from "./wording.ts";

const SENTENCE_END = /[.,!?]\s|\n/;
/** A count or a sum of the asker's own. Three digits are as often an error's code. */
const OWN_FIGURE = /^(?:\d{1,2}|\d+000)$/;
const MOST_CONCEPTS = 40;
const VAGUE_WEIGHT = 0.1;
/** Even a word that every page has is part of what was asked. */
const LEAST_WEIGHT = 0.35;
/** For an ordinary word, or one that only tells of the circumstances. */
const MINOR_SHARE = 0.22;
const SYNONYM_CREDIT = 0.9;
/** Above the weight of an ordinary word, or of a circumstance. */
export const WEIGHTY = 0.5;

export interface Library {
  pages: IndexedPage[];
  words: WordIndex;
}

/** One thing that a question speaks of, with the other ways to say it. */
export interface Concept {
  word: string;
  term: string;
  synonyms: string[];
  weight: number;
  isVague: boolean;
  /** Some page has the word or a synonym. */
  isOnPages: boolean;
  /** The kind of fault that it names. */
  fault: string | undefined;
}

export function conceptsOf(written: string, words: WordIndex): Concept[] {
  const text = asPagesWrite(written, words);
  const circumstances = text.split(SENTENCE_END).flatMap(circumstancesIn);
  const concepts = meaningsOf(text)
    .slice(0, MOST_CONCEPTS)
    .map((word): Concept => {
      const fault = faultOf(word);
      const weight = LEAST_WEIGHT + (1 - LEAST_WEIGHT) * words.rarityOf(termOf(word));
      const isMinor = isOrdinary(word) || circumstances.includes(word) || OWN_FIGURE.test(word);
      const share = isMinor && !fault ? MINOR_SHARE : 1;
      const synonyms = (fault ? [fault] : synonymsOf(word)).map(termOf);
      return {
        word,
        term: termOf(word),
        synonyms,
        isOnPages: [termOf(word), ...synonyms].some((term) => words.has(term)),
        weight: isVague(word) ? VAGUE_WEIGHT : weight * share,
        isVague: isVague(word),
        fault,
      };
    });
  return [...new Map(concepts.map((concept) => [concept.term, concept])).values()];
}

export function telling(concepts: Concept[]): Concept[] {
  return concepts.filter((concept) => !concept.isVague);
}

export function asksHow(concepts: Concept[]): boolean {
  return concepts.some(({ word }) => word === "howto");
}

export function asksWhy(concepts: Concept[]): boolean {
  return concepts.some(({ word }) => word === "reason");
}

/** What is asked about, as against what is to be done with it. */
export function topics(concepts: Concept[]): Concept[] {
  const things = telling(concepts).filter(({ word }) => !isAction(word) && !isOrdinary(word));
  return things.length > 0 ? things : telling(concepts);
}

/** 1 if any of the sets has the concept's own word, a little less for a synonym, and otherwise 0. */
export function credit({ term, synonyms }: Concept, ...sets: Set<string>[]): number {
  if (sets.some((terms) => terms.has(term))) return 1;
  return sets.some((terms) => synonyms.some((synonym) => terms.has(synonym))) ? SYNONYM_CREDIT : 0;
}

export function weightOf(concepts: Concept[]): number {
  return concepts.reduce((sum, { weight }) => sum + weight, 0);
}

/** The share of a label's words that the question has. */
export function naming(concepts: Concept[], { telling: terms }: Label): number {
  const named = terms.filter((term) => concepts.some((concept) => credit(concept, new Set([term])) > 0));
  return named.length / (terms.length || 1);
}

/** How much of the concepts the sets hold between them, from 0 to 1. */
export function coverage(concepts: Concept[], ...sets: Set<string>[]): number {
  const total = weightOf(concepts);
  return concepts.reduce((sum, concept) => sum + concept.weight * credit(concept, ...sets), 0) / (total || 1);
}

export function highest<Item>(items: Item[], score: (item: Item) => number): Item | undefined {
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))];
}
