import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { isQuestion } from "../../../src/domain/question-form.ts";
import { allWordsOf, isStopWord } from "../../../src/domain/words.ts";
import { ERASED } from "../../../src/infra/erasure/mentions.ts";
import { packagePath } from "../../../src/infra/package-path.ts";
import {
  BROKEN,
  circumstancesIn,
  faultOf,
  isAction,
  isNegated,
  isOrdinary,
  isVague,
  meaningsOf,
  opensQuestion,
  pointsBack,
  synonymsOf,
  writtenOut,
} from "../answering/thesaurus.ts";
import { termOf } from "../terms.ts";

type Contrasts = Record<"kinds" | "origins" | "destinations" | "frames", string> & {
  opposites: string[];
  wordings: Record<string, string[]>;
  unrelated: string[];
};

const file: Contrasts = parse(
  readFileSync(packagePath("src", "models", "examples", "help", "contrasts.yaml"), "utf8"),
);
const KINDS = file.kinds.split(" ");
const FRAMES = file.frames.split(" ").map(termOf);
export const OPPOSITES = file.opposites.map((line) => line.split(" "));
export const UNRELATED = file.unrelated;
const WORDINGS = Object.entries(file.wordings).map(
  ([usual, others]) => [new RegExp(String.raw`\b(?:${others.join("|")})\b`, "gi"), usual] as const,
);

const CLAUSE_END = /(?<=[.,!?;:])\s+|\n|\s[-–—]\s/;
const SENTENCE_END = /(?<=[.!?])\s+|\n/;
/** Inside a sentence, as a month, a place or a product is. */
const PROPER_NAME = /(?<=[\p{L}\p{N}] )\p{Lu}\p{Ll}+/gu;
/** "SOC2" is "SOC 2", and "non-profit" is "nonprofit". */
const BEFORE_VERSION = /(?<=\b[a-z]{3,})(?=\d)/gi;
const AFTER_PREFIX = /(?<=\b(?:non|pre|re|co|un|e))-(?=[a-z])/gi;
const MOST_READ = 2000;

export interface Word {
  term: string;
  /** Its term, and those of its synonyms. */
  senses: string[];
  /** A `key` word names what is asked about, and a `vague` one says next to nothing. */
  weight: "key" | "minor" | "vague";
  isAction: boolean;
}

/** A question, as it is compared with another. */
export interface Reading {
  /** All its words in order, to know the very same question by. */
  plain: string;
  /** Of the part that asks. */
  asked: Word[];
  /** Of the story around that. */
  story: Word[];
  /** What it asks for, such as a reason or a price. None for "how" and "whether". */
  kinds: string[];
  isNegated: boolean;
  /** Of the part that asks, with the smallest. */
  allWords: string[];
  origins: string[];
  destinations: string[];
}

function wordsIn(text: string, asides: string[] = []): Word[] {
  const names = (text.match(PROPER_NAME) ?? []).flatMap(allWordsOf);
  const weightOf = (word: string): Word["weight"] => {
    if (names.includes(word) || faultOf(word)) return "key";
    if (isVague(word) || FRAMES.includes(termOf(word))) return "vague";
    return isOrdinary(word) || asides.includes(word) ? "minor" : "key";
  };
  return meaningsOf(text).map((word) => ({
    term: termOf(word),
    senses: [word, faultOf(word) ?? word, ...synonymsOf(word)].map(termOf),
    weight: weightOf(word),
    isAction: isAction(word),
  }));
}

/** A sentence that asks is kept whole from its first asking clause on, since what follows narrows it. */
function split(text: string): { asking: string; story: string; asides: string[] } {
  const asking: string[] = [];
  const story: string[] = [];
  for (const sentence of text.split(SENTENCE_END)) {
    const clauses = sentence.split(CLAUSE_END);
    const opening = clauses.findIndex((clause) => opensQuestion(clause) || isQuestion(clause));
    const start = opening === -1 ? clauses.length : opening;
    story.push(...clauses.slice(0, start));
    asking.push(...clauses.slice(start));
  }
  const question = asking.join(" ");
  const standsAlone = !pointsBack(question) && wordsIn(question).some(({ weight }) => weight === "key");
  if (standsAlone) return { asking: question, story: story.join("\n"), asides: [] };
  // In "We use Xero for our books. Do you integrate with it?" the question needs its story, but not the books.
  return { asking: text, story: "", asides: question ? story.flatMap(circumstancesIn) : [] };
}

function termsAfter(markers: string, words: string[]): string[] {
  return words.flatMap((word, at) => {
    const next = markers.split(" ").includes(word) && words.slice(at + 1).find((one) => !isStopWord(one));
    return next ? [next, ...synonymsOf(next)].map(termOf) : [];
  });
}

export function readQuestion(written: string): Reading {
  const whole = writtenOut(written.slice(0, MOST_READ).replaceAll(ERASED, ""));
  const text = WORDINGS.reduce((rest, [others, usual]) => rest.replace(others, usual), whole)
    .replace(BEFORE_VERSION, " ")
    .replace(AFTER_PREFIX, "");
  const { asking, story, asides } = split(text);
  const allWords = allWordsOf(asking);
  const meanings = meaningsOf(asking);
  // "It is not syncing" names no fault, but says that something is broken.
  const impliesFault = isNegated(asking) && !meanings.some(faultOf);
  const isKind = (kind: string): boolean => meanings.includes(kind);
  return {
    plain: allWordsOf(text).join(" "),
    asked: wordsIn(impliesFault ? `${BROKEN} ${asking}` : asking, asides),
    story: wordsIn(story),
    kinds: KINDS.filter(isKind),
    isNegated: isNegated(asking) || meanings.some(faultOf),
    allWords,
    origins: termsAfter(file.origins, allWords),
    destinations: termsAfter(file.destinations, allWords),
  };
}

export function termsOf(text: string): Set<string> {
  return new Set(meaningsOf(text).map(termOf));
}
