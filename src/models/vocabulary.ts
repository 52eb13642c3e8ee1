import { readFileSync } from "node:fs";
import { parse } from "yaml";
import type { CustomerStatus, Priority, TicketStatus, WaitingOn } from "../domain/records.ts";
import { respell } from "../domain/spelling.ts";
import { wordsOf } from "../domain/words.ts";
import { packagePath } from "../infra/package-path.ts";

export interface Filters {
  priority: Priority;
  tier: string;
  ticket_status: TicketStatus | "unresolved";
  customer_status: CustomerStatus;
  waiting_on: WaitingOn;
  order: "oldest" | "newest" | "soonest_due";
  deadline: "missed";
  owner: "nobody" | "me";
  extent: "all";
  news: "wanted";
  field: "tier" | "email" | "phone" | "all";
}

type WordList =
  | ("everyday" | "before_filter" | "before_date" | "before_limit")
  | ("ticket" | "customer" | "customers" | "qualified" | "back_reference" | "negation" | "condition")
  | ("look_up" | "report")
  | ("unit" | "linking" | "any_one" | "this_one" | "the_one" | "before_id");

interface VocabularyFile {
  filters: Record<keyof Filters, Record<string, string[]>>;
  subjects: string[][];
  words: Record<WordList, string>;
}

const file: VocabularyFile = parse(readFileSync(packagePath("src", "models", "vocabulary.yaml"), "utf8"));
const lists = new Map(Object.entries(file.words).map(([name, words]) => [name, new Set(words.split(" "))]));

export const SUBJECT_NAMES: string[][] = file.subjects;

export function isIn(word: string | undefined, ...names: WordList[]): boolean {
  return names.some((name) => lists.get(name)?.has(word?.toLowerCase() ?? ""));
}

const NOUNS: WordList[] = ["ticket", "customer", "customers", "qualified"];
const FILLER: WordList[] = [...NOUNS, "back_reference", "look_up"];
const FILTER_WORDS = new Set(Object.values(file.filters).flatMap((values) => Object.values(values).flat()));

function isNoun(word: string | undefined): boolean {
  return isIn(word, ...NOUNS);
}

export function isStopWord(word: string): boolean {
  return wordsOf(word).length === 0;
}

/** Whether a word adds nothing to a look-up. */
export function isFiller(word: string): boolean {
  return isIn(word, ...FILLER) || isStopWord(word);
}

/** Mends slips in the words that carry a detail. A capitalised word may be a name, and is left. */
export function mendSlips(text: string): string {
  const known = { has: (word: string): boolean => FILTER_WORDS.has(word) || isIn(word, ...FILLER) };
  return text.replace(/(?<!\S)[a-z]+(?=[\s,?!]|\.?$)/g, (word) =>
    isStopWord(word) || isIn(word, "report") ? word : respell(word, known),
  );
}

/** The words and punctuation marks on either side of a part of a text, nearest first. */
export function around(text: string, start: number, end: number): { before: string[]; after: string[] } {
  const split = (part: string): string[] => part.toLowerCase().match(/[\p{L}\p{N}']+|[.,;?!]/gu) ?? [];
  return {
    before: split(text.slice(Math.max(start - 40, 0), start)).reverse(),
    after: split(text.slice(end, end + 60)),
  };
}

/** "High" is a filter in "high and low priority" and in "that are high", and not in "high time". */
function standsAsFilter({ before, after }: ReturnType<typeof around>): boolean {
  const next = after.find((word) => !FILTER_WORDS.has(word) || isNoun(word));
  const isListed = ["and", "or", ","].includes(after[0] ?? "") && FILTER_WORDS.has(after[1] ?? "");
  if (isListed || isNoun(next)) return true;
  const [previous] = before;
  return isStopWord(next ?? "") && (!previous || isIn(previous, "before_filter", "ticket"));
}

/** "Premium Foods", but not "Premium Customers". */
function beginsName(text: string): boolean {
  const second = /^\p{Lu}\p{Ll}+ (\p{Lu}\p{Ll}+)/u.exec(text)?.[1]?.toLowerCase();
  return second !== undefined && !isFiller(second) && !FILTER_WORDS.has(second);
}

function spelling(phrase: string): string {
  return phrase.replace(/^not /, "no[tn](?: yet| been)* ").replace(/ (?!yet|been)/g, "[ -]+");
}

const PHRASES = Object.entries(file.filters)
  .flatMap(([filter, values]) =>
    Object.entries(values).flatMap(([value, phrases]) =>
      phrases.map((phrase) => ({ filter, value, phrase })),
    ),
  )
  .sort((a, b) => b.phrase.length - a.phrase.length);
/** Group n is the nth phrase. */
const ANY_PHRASE = new RegExp(
  `\\b(?:${PHRASES.map(({ phrase }) => `(${spelling(phrase)})`).join("|")})\\b`,
  "gi",
);

export type FilterValues = { [Filter in keyof Filters]?: Filters[Filter][] };

/** The values that a text gives to filters, in order, and the text without them. `only` limits the filters. */
export function takeFilters(text: string, only?: (keyof Filters)[]): { values: FilterValues; rest: string } {
  const values: Record<string, string[]> = {};
  let rest = text;
  for (const match of text.matchAll(ANY_PHRASE)) {
    const { 0: written, index: start } = match;
    const end = start + written.length;
    const found = PHRASES[match.indexOf(written, 1) - 1];
    if (!found || (only && !only.includes(found.filter as keyof Filters))) continue;
    if (start > 0 && beginsName(text.slice(start, end + 30))) continue;
    if (isIn(written, "everyday") && !standsAsFilter(around(text, start, end))) continue;
    values[found.filter] = [...new Set([...(values[found.filter] ?? []), found.value])];
    rest = rest.slice(0, start) + " ".repeat(written.length) + rest.slice(end);
  }
  return { values, rest };
}
