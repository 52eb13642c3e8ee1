import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { packagePath } from "../infra/package-path.ts";
import { stemOf } from "./classifier/words.ts";

type WordList =
  | "negations"
  | "filler"
  | "telling"
  | "pointers"
  | "ordering"
  | "helping"
  | "light"
  | "broad"
  | "conditions"
  | "reporting"
  | "writer"
  | "correcting"
  | "anything"
  | "linking"
  | "determiners"
  | "leading"
  | "last"
  | "listed"
  | "numbers";
type WordsFile = Record<WordList, string> &
  Record<"actions" | "things" | "idioms" | "rejecting" | "courtesies" | "places", string[]>;

interface HelpThesaurus {
  synonyms: string[];
  ordinary: string;
  vague: string;
}

/** One way to say something. */
export interface Expression {
  /** Stems, and `GAP`. */
  parts: string[];
  /** The same for all that can stand in for it. */
  sense: string;
  isAction: boolean;
  /** Whoever uses it for their procedure means it in this sense. */
  isMain: boolean;
}

export const GAP = "_";
const MAIN_VERBS = 5;

function read<File>(...path: string[]): File {
  return parse(readFileSync(packagePath("src", "models", "examples", ...path), "utf8"), {
    schema: "failsafe",
  });
}

const file = read<WordsFile>("procedures", "words.yaml");
const help = read<HelpThesaurus>("help", "thesaurus.yaml");

const split = (line: string): string[] => line.split(" ");

const EXPRESSIONS: Expression[] = [...file.actions, ...file.things, ...file.idioms].flatMap((line, at) =>
  line.split(", ").map((written, place) => ({
    parts: split(written).map(stemOf),
    sense: line,
    isAction: at < file.actions.length,
    isMain: at >= file.actions.length || place < MAIN_VERBS,
  })),
);
const ORDINARY = new Set(split(help.ordinary).map(stemOf));
const VAGUE = new Set(split(help.vague).map(stemOf));
const HELP_SYNONYMS = help.synonyms.map((line) => ({ line, stems: new Set(split(line).map(stemOf)) }));
const WRITTEN = new Set(JSON.stringify([file, help]).match(/[a-z]+/g));

export const REJECTING: string[][] = file.rejecting.map(split);

export const COURTESIES: string[] = file.courtesies;

export function isListed(word: string | undefined, list: WordList): boolean {
  return split(file[list]).includes(word ?? "");
}

export function expressionsFrom(stem: string): Expression[] {
  return EXPRESSIONS.filter(({ parts }) => parts[0] === stem);
}

/** The lines of the help pages' thesaurus that have it. They were written for search, and are looser. */
export function looseSensesOf(stem: string): string[] {
  return HELP_SYNONYMS.filter(({ stems }) => stems.has(stem)).map(({ line }) => line);
}

/** A word of any subject, such as "simple" or "week". */
export function isOrdinary(stem: string): boolean {
  return ORDINARY.has(stem);
}

export function isStemListed(stem: string | undefined, list: WordList): boolean {
  return split(file[list]).some((word) => stemOf(word) === stem);
}

export function isVague(stem: string): boolean {
  return VAGUE.has(stem);
}

/** It is in one of the files, and so no slip of the keys. */
export function isKnownWord(word: string): boolean {
  return WRITTEN.has(word);
}

/** From 1, or -1 for the last. */
export function placeNamedBy(word: string): number | null {
  if (isListed(word, "last")) return -1;
  return file.places.findIndex((line) => split(line).includes(word)) + 1 || null;
}

export function numberNamedBy(word: string): number | null {
  return isListed(word, "numbers") ? split(file.numbers).indexOf(word) : null;
}

/** Requests of all sorts, to compare a message with. */
export function otherRequests(): string[] {
  return read("procedures", "others.yaml");
}
