import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { allWordsOf, isStopWord, termOf } from "../../domain/words.ts";
import { packagePath } from "../../infra/package-path.ts";
import { stemOf } from "../../models/classifier/words.ts";

// What the words of a clause name.

interface WordsFile extends Record<"functions" | "things" | "flaws" | "entrances", string[]> {
  variants: Record<string, string[]>;
  plain: string;
}

export interface Names {
  /** Such as login and export. */
  functions: string[];
  /** What those act on, and whatever is peculiar to a trade. */
  things: string[];
  flaws: string[];
  entrances: string[];
  /** For each set of variants, such as the regions, those that are named. */
  variants: string[][];
}

const LONGEST_PHRASE = 3;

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
const THINGS = indexOf(file.things);
const FLAWS = indexOf(file.flaws);
const ENTRANCES = indexOf(file.entrances);
const VARIANTS = Object.values(file.variants).map(indexOf);
const PLAIN = new Set(`${file.plain} ${ordinary}`.split(/\s+/).map(keyOf));
const LISTS = [FUNCTIONS, THINGS, FLAWS, ENTRANCES, ...VARIANTS, PLAIN];

function isListed(key: string): boolean {
  return LISTS.some((list) => list.has(key));
}

/** The stems of a text, with each listed phrase as one, and without stop words. */
function keysOf(text: string): string[] {
  const words = allWordsOf(text);
  const stems = words.map(stemOf);
  const keys: string[] = [];
  for (let at = 0; at < words.length; ) {
    let length = LONGEST_PHRASE;
    while (length > 1 && !isListed(stems.slice(at, at + length).join("_"))) length--;
    if (length > 1 || !isStopWord(words[at] ?? "")) keys.push(stems.slice(at, at + length).join("_"));
    at += length;
  }
  return keys;
}

/** `common` holds the stems that a report of any fault may use. Numbers differ between customers, and name nothing. */
export function namesIn(text: string, common: Set<string>): Names {
  const keys = keysOf(text);
  const among = (list: Map<string, string>): string[] => [
    ...new Set(keys.flatMap((key) => list.get(key) ?? [])),
  ];
  const unlisted = keys.filter((key) => !isListed(key) && !common.has(key) && /^\p{L}{2,}$/u.test(key));
  return {
    functions: among(FUNCTIONS),
    things: [...new Set([...among(THINGS), ...unlisted])],
    flaws: among(FLAWS),
    entrances: among(ENTRANCES),
    variants: VARIANTS.map(among),
  };
}

export function isPlain(word: string): boolean {
  return isStopWord(word) || PLAIN.has(stemOf(word));
}
