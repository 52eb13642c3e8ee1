import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { allWordsOf, isStopWord } from "../../../src/domain/words.ts";
import { packagePath } from "../../../src/infra/package-path.ts";
import { termOf } from "../terms.ts";

interface ThesaurusFile {
  shorthand: Record<string, string>;
  synonyms: string[];
  broader: Record<string, string>;
  phrases: Record<string, string>;
  negations: string;
  faults: string[];
  conditions: string;
  actions: string;
  circumstances: string;
  pointers: string;
  openers: string;
  ordinary: string;
  vague: string;
}

interface Phrase {
  /** For each word after the first, the terms that may stand there. */
  rest: string[][];
  meaning: string[];
}

const file: ThesaurusFile = parse(
  readFileSync(packagePath("src", "models", "examples", "help", "thesaurus.yaml"), "utf8"),
  { schema: "failsafe" },
);

const split = (line: string): string[] => line.split(" ");
const NEGATIONS = new Set(split(file.negations));
const CONDITIONS = new Set(split(file.conditions));
const ACTIONS = new Set(split(file.actions).map(termOf));
const CIRCUMSTANCES = new Set(split(file.circumstances));
const POINTERS = new Set(split(file.pointers));
const OPENERS = new Set(split(file.openers));
const ORDINARY = new Set(split(file.ordinary).map(termOf));
const ADVERB = /^[a-z]{4,}[^pi]ly$/;
const VAGUE = new Set(split(file.vague).map(termOf));
/** By whole word, since "stopped" is a fault and "stop" is not. */
const FAULTS = new Map(file.faults.map(split).flatMap((words) => words.map((word) => [word, words[0]])));

const WRITTEN = new Set(allWordsOf(JSON.stringify(Object.values(file))));
const SHORTHAND = new RegExp(
  String.raw`(?<!\S)(?:${Object.keys(file.shorthand).join("|")})(?=[\s,?!]|\.?$|\.\s)`,
  "gi",
);

const SYNONYMS = new Map<string, string[]>();
for (const [from, to] of [
  ...file.synonyms.map((line) => [line, line] as const),
  ...Object.entries(file.broader),
])
  for (const term of split(from).map(termOf))
    SYNONYMS.set(term, [...(SYNONYMS.get(term) ?? []), ...split(to)]);

/** By their first term, longest first. */
const PHRASES = new Map<string, Phrase[]>();
for (const [pattern, meaning] of Object.entries(file.phrases)) {
  const [firsts = [], ...rest] = split(pattern).map((words) => words.split("|").map(termOf));
  for (const first of firsts) {
    const phrases = [...(PHRASES.get(first) ?? []), { rest, meaning: split(meaning) }];
    PHRASES.set(
      first,
      phrases.sort((a, b) => b.rest.length - a.rest.length),
    );
  }
}

/** The kind of fault of which nothing more is said than that something does not work. */
export const BROKEN = "broken";
export const OUTAGE = "outage";

export function writtenOut(text: string): string {
  return text.replace(SHORTHAND, (short) => file.shorthand[short.toLowerCase()] ?? short);
}

/** The thesaurus knows the word, so it is no slip of the keys. */
export function isListed(word: string): boolean {
  const term = termOf(word);
  return [SYNONYMS, ORDINARY, VAGUE, PHRASES].some((list) => list.has(term)) || faultOf(word) !== undefined;
}

/** By whole word, since many a misspelling has the stem of a real word. */
export function isEveryday(word: string): boolean {
  return isStopWord(word) || WRITTEN.has(word);
}

export function synonymsOf(word: string): string[] {
  return SYNONYMS.get(termOf(word)) ?? [];
}

export function isVague(word: string): boolean {
  return VAGUE.has(termOf(word));
}

export function isOrdinary(word: string): boolean {
  return ORDINARY.has(termOf(word)) || (ADVERB.test(word) && !SYNONYMS.has(termOf(word)));
}

export function isAction(word: string): boolean {
  return ACTIONS.has(termOf(word));
}

/** The words of a text that only tell of the circumstances of what it asks. */
export function circumstancesIn(text: string): string[] {
  const words = allWordsOf(text);
  const subject = words.findIndex((word) => !isStopWord(word) && !isVague(word) && !isAction(word));
  const start = words.findIndex((word, at) => at > subject && CIRCUMSTANCES.has(word));
  return start === -1 ? [] : words.slice(start).filter((word) => words.indexOf(word) > start);
}

export function faultOf(word: string): string | undefined {
  return (
    FAULTS.get(word) ??
    FAULTS.get(word.replace(/(?:e?s|ed|ing)$/, "")) ??
    FAULTS.get(word.replace(/[sd]$/, ""))
  );
}

export function pointsBack(text: string): boolean {
  return allWordsOf(text).some((word) => POINTERS.has(word));
}

/** "Return", in "can I return it?". */
export function beforePointers(text: string): string[] {
  return allWordsOf(text).filter((_, at, words) => POINTERS.has(words[at + 1] ?? ""));
}

export function opensQuestion(clause: string): boolean {
  return allWordsOf(clause)
    .slice(0, 2)
    .some((word) => OPENERS.has(word));
}

export function isConditional(text: string): boolean {
  return allWordsOf(text).some((word) => CONDITIONS.has(word));
}

export function isNegated(text: string): boolean {
  return allWordsOf(text).some((word) => NEGATIONS.has(word));
}

/** Where the phrase that starts at `start` ends, or null if the words do not go on that way. */
function endOf({ rest }: Phrase, words: string[], start: number): number | null {
  let at = start + 1;
  for (const terms of rest) {
    const fits = (position: number): boolean => terms.includes(termOf(words[position] ?? ""));
    if (fits(at)) at += 1;
    else if (isStopWord(words[at] ?? "") && fits(at + 1)) at += 2;
    else return null;
  }
  return at;
}

/** The informative words of a text, with each phrase replaced by what it means. */
export function meaningsOf(text: string): string[] {
  const words = allWordsOf(text);
  const meanings: string[] = [];
  for (let at = 0; at < words.length; ) {
    const word = words[at] ?? "";
    const phrases = PHRASES.get(NEGATIONS.has(word) ? "not" : termOf(word));
    const phrase = phrases?.find((one) => endOf(one, words, at) !== null);
    meanings.push(...(phrase?.meaning ?? [word]));
    at = (phrase && endOf(phrase, words, at)) ?? at + 1;
  }
  return meanings.filter((word) => !isStopWord(word));
}
