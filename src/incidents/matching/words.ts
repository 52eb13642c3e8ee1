import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { allWordsOf, isStopWord, termOf } from "../../domain/words.ts";
import { packagePath } from "../../infra/package-path.ts";
import { stemOf } from "../../models/classifier/words.ts";

// What the words of a clause name.

interface WordsFile extends Record<"functions" | "things" | "partners" | "flaws", string[]> {
  variants: Record<string, string[]>;
  wholes: string;
  plain: string;
}

export interface Names {
  /** Such as login and export. */
  functions: string[];
  /** What those act on, and whatever is peculiar to a trade. */
  things: string[];
  flaws: string[];
  /** It has a word for the whole service. */
  hasWhole: boolean;
  /** For each set of variants, such as the regions, those that are named. */
  variants: string[][];
}

const LONGEST_PHRASE = 3;
const CIRCUMSTANCES = new Set("at in on from for since when after during with".split(" "));
/** A company, as in "nobody at Hartley & Co", or a reference, as in "INV-204". */
const LABEL = /\b(?:at|from)(?: (?:\p{Lu}\p{L}+|&))+|\b\p{L}{1,6}-\d+/gu;
/** By its ending it describes a thing, and is none: "undelivered", "remotely". */
const DESCRIBING = /(?:[^e]ed|[^ip]ly|[^t]able|ible)$/;

function readExamples<Content>(...path: string[]): Content {
  return parse(readFileSync(packagePath("src", "models", "examples", ...path), "utf8"), {
    schema: "failsafe",
  });
}

function keyOf(entry: string): string {
  return entry.split("_").map(termOf).join("_");
}

/** From each entry to the first of its line. */
function indexOf(lines: string[]): Map<string, string> {
  return new Map(
    lines.flatMap((line) => line.split(" ").map((entry, _, [first = ""]) => [keyOf(entry), first] as const)),
  );
}

const file = readExamples<WordsFile>("incidents", "words.yaml");
const { ordinary } = readExamples<{ ordinary: string }>("help", "thesaurus.yaml");
const FUNCTIONS = indexOf(file.functions);
const THINGS = indexOf([...file.things, ...file.partners]);
const FLAWS = indexOf(file.flaws);
const VARIANTS = [...Object.values(file.variants), file.partners].map(indexOf);
const WHOLES = indexOf([file.wholes]);
const PLAIN = new Set(`${file.plain} ${ordinary}`.split(/\s+/).map(keyOf));
const LISTS = [FUNCTIONS, THINGS, FLAWS, WHOLES, ...VARIANTS, PLAIN];

function isListed(key: string): boolean {
  return LISTS.some((list) => list.has(key));
}

/** The stems of a text, with each listed phrase as one, and without stop words but those that open circumstances. */
function keysOf(text: string): string[] {
  // In lower case the country would be a stop word.
  const words = allWordsOf(/\p{Ll}/u.test(text) ? text.replace(/\bUS\b/g, "USA") : text);
  const stems = words.map(stemOf);
  const keys: string[] = [];
  for (let at = 0; at < words.length; ) {
    let length = LONGEST_PHRASE;
    while (length > 1 && !isListed(stems.slice(at, at + length).join("_"))) length--;
    const word = words[at] ?? "";
    const key = stems.slice(at, at + length).join("_");
    const isIdle = isStopWord(word) || (DESCRIBING.test(word) && !isListed(key));
    if (length > 1 || !isIdle || CIRCUMSTANCES.has(word)) keys.push(key);
    at += length;
  }
  return keys;
}

/** "The coupon fails at checkout" is about the coupon, and "an error at checkout" about the checkout. */
function withoutCircumstances(keys: string[], isName: (key: string) => boolean): string[] {
  const first = keys.findIndex(isName);
  const end = keys.findIndex((key, at) => at > first && CIRCUMSTANCES.has(key));
  return end < 0 ? keys : keys.slice(0, end);
}

function lookUp(keys: string[], list: Map<string, string>): string[] {
  return [...new Set(keys.flatMap((key) => list.get(key) ?? []))];
}

/** `common` holds the stems that a report of any fault may use. Numbers differ between customers, and name nothing. */
export function namesIn(text: string, common: Set<string>): Names {
  const keys = keysOf(text);
  const isUnlisted = (key: string): boolean =>
    !isListed(key) && !common.has(key) && !CIRCUMSTANCES.has(key) && /^\p{L}{2,}$/u.test(key);
  const subject = withoutCircumstances(
    keysOf(text.replace(LABEL, "")),
    (key) => FUNCTIONS.has(key) || THINGS.has(key) || isUnlisted(key),
  );
  return {
    functions: lookUp(subject, FUNCTIONS),
    things: [...new Set([...lookUp(subject, THINGS), ...subject.filter(isUnlisted)])],
    flaws: lookUp(keys, FLAWS),
    hasWhole: lookUp(keys, WHOLES).length > 0,
    variants: VARIANTS.map((set) => lookUp(keys, set)),
  };
}

export function isPlain(word: string): boolean {
  return isStopWord(word) || PLAIN.has(stemOf(word));
}

export function namesSomething({ functions, things }: Names): boolean {
  return functions.length + things.length > 0;
}
