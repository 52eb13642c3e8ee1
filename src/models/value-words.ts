import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { packagePath } from "../infra/package-path.ts";

const TIME_UNITS = ["minute", "hour", "day", "night", "week", "fortnight", "month", "year"] as const;

type WordList =
  | (typeof TIME_UNITS)[number]
  | ("onward" | "single" | "partial" | "lasting" | "relative" | "comparing")
  | ("months" | "short months" | "doubtful months" | "during")
  | ("currencies" | "abbreviations" | "only" | "counting" | "introducing")
  | ("moments" | "past" | "anchoring" | "ranked" | "dating" | "origin" | "shifting" | "ahead" | "away")
  | ("later" | "latest" | "earlier" | "earliest");

const file: Record<WordList, string> = parse(
  readFileSync(packagePath("src", "models", "examples", "procedures", "values.yaml"), "utf8"),
  { schema: "failsafe" },
);

/** The source of a pattern that matches any entry of these lists. */
export function anyOf(...lists: WordList[]): string {
  return `(?:${lists.flatMap((list) => file[list].split(", ")).join("|")})`;
}

export function isValueWord(word: string | undefined, list: WordList): boolean {
  return file[list].split(", ").includes(word ?? "");
}

export function timeUnitNamedBy(word: string): string | undefined {
  return TIME_UNITS.find((unit) => isValueWord(word, unit));
}

/** From 1, for January. */
export function monthNamedBy(word: string): number | null {
  const at = Math.max(file.months.split(", ").indexOf(word), file["short months"].split(", ").indexOf(word));
  return at < 0 ? null : at + 1;
}

/** Whether an entry of the list stands anywhere in the text. */
export function hasValueWord(text: string, list: WordList): boolean {
  return new RegExp(String.raw`\b${anyOf(list)}\b`, "i").test(text);
}
