import { classifierFromExamples } from "../../models/classifier/from-examples.ts";
import { likeliest } from "../../models/classifier/likeliest.ts";
import { isPlainWord, stemOf } from "../../models/classifier/words.ts";
import { splitClauses } from "../../models/intents/clauses.ts";
import { isPlain, type Names, namesIn } from "./words.ts";

/** The labels of `examples/incidents.yaml`, which explains them. */
type Says = "whole" | "part" | "flaw" | "asks" | "own" | "over" | "aside";

export interface Clause {
  text: string;
  says: Says;
  isSure: boolean;
  names: Names;
}

/** People say what is wrong early on, and a pasted log would only cost time. */
const MOST_CLAUSES = 16;
/** The examples' word for any thing, so that what they teach holds in every trade. */
const ANY_THING = "gizmo";
/** A message with such a clause tells of no incident. */
export const RULING_OUT: Says[] = ["own", "over"];
/** These count only where they are likelier than all else together. */
const TELLING: Says[] = ["asks", ...RULING_OUT];
const LIKELY = 0.5;
/** The same, where the reader hears a report. */
const LIKELY_IN_REPORT = 0.6;
const SURE = 0.75;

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

function saidBy(words: string[], faultOdds: number): Pick<Clause, "says" | "isSure"> {
  const text = masked(words);
  // A word by itself is most often a name.
  if (text === ANY_THING) return { says: "aside", isSure: false };
  const chances = classifier.probabilities(text);
  const { whole, part, flaw } = chances;
  const isFault = (whole + part + flaw) * faultOdds > 1 - (whole + part + flaw);
  const says =
    TELLING.find((label) => chances[label] >= (faultOdds > 1 ? LIKELY_IN_REPORT : LIKELY)) ??
    (isFault ? likeliest({ whole, part, flaw }) : "aside");
  const isSure = chances[says] >= SURE;
  // Against the reader's opinion, only a plain complaint counts.
  return { says: faultOdds < 1 && !isSure && !RULING_OUT.includes(says) ? "aside" : says, isSure };
}

/** What each clause says, and of what. `faultOdds` is how much likelier than usual the message is to report a fault. */
export function readClauses(message: string, faultOdds: number): Clause[] {
  return splitClauses(message)
    .slice(0, MOST_CLAUSES)
    .map(({ words, start, end }) => {
      const text = message.slice(start, end);
      return { text, ...saidBy(words, faultOdds), names: namesIn(text, COMMON) };
    });
}

export function namesOf(clauses: Clause[]): Names {
  return namesIn(clauses.map(({ text }) => text).join(" . "), COMMON);
}
