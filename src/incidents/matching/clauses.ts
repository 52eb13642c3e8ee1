import { classifierFromExamples } from "../../models/classifier/from-examples.ts";
import { likeliest } from "../../models/classifier/likeliest.ts";
import { isPlainWord, stemOf } from "../../models/classifier/words.ts";
import { splitClauses } from "../../models/intents/clauses.ts";
import { isPlain, type Names, namesIn } from "./words.ts";

/** The labels of `examples/incidents.yaml`, which explains them. */
type Says = "whole" | "part" | "asks" | "own" | "over" | "aside";

export interface Clause {
  text: string;
  says: Says;
  names: Names;
}

/** People say what is wrong early on, and a pasted log would only cost time. */
const MOST_CLAUSES = 16;
/** The examples' word for any thing, so that what they teach holds in every trade. */
const ANY_THING = "gizmo";
const LIKELY = 0.45;

const classifier = classifierFromExamples<Says>("incidents");
const COMMON = new Set(Object.values(classifier.vocabulary).flatMap((words) => [...words].map(stemOf)));

function masked(words: string[]): string {
  return words
    .map((word) => {
      if (word === "<number>") return "0";
      return !isPlainWord(word) || COMMON.has(stemOf(word)) || isPlain(word) ? word : ANY_THING;
    })
    .filter((word, at, all) => word !== ANY_THING || all[at - 1] !== ANY_THING)
    .filter((word) => word !== "?")
    .join(" ");
}

/** What each clause of a message says, and of what. */
export function readClauses(message: string): Clause[] {
  return splitClauses(message)
    .slice(0, MOST_CLAUSES)
    .map(({ words, start, end }) => {
      const text = message.slice(start, end);
      const chances = classifier.probabilities(masked(words));
      const best = likeliest(chances);
      const isFault = chances.whole + chances.part >= LIKELY && (best === "whole" || best === "part");
      return {
        text,
        says: isFault || chances[best] >= LIKELY ? best : "aside",
        names: namesIn(text, COMMON),
      };
    });
}

export function namesOf(clauses: Clause[]): Names {
  return namesIn(clauses.map(({ text }) => text).join(" . "), COMMON);
}
