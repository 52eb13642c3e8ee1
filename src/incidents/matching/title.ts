import { allWordsOf } from "../../domain/words.ts";
import { stemOf } from "../../models/classifier/words.ts";
import type { Fault } from "./fault.ts";

const MOST_NAMES = 3;

/** What at least half of them have, and never what only one has. */
function common(faults: Fault[], namesOf: (fault: Fault) => string[]): string[] {
  const all = faults.flatMap(namesOf);
  const needed = Math.max(faults.length / 2, 2);
  return [...new Set(all)].filter((name) => all.filter((other) => other === name).length >= needed);
}

/** It is made of what the reports share, so that no customer's own words stand on other customers' cards. */
export function titleOfFaults(faults: Fault[], texts: string[]): string {
  const [scope = "whole"] = common(faults, ({ scope }) => [scope === "any" ? "whole" : scope]);
  if (scope === "whole") return "Service outage";
  if (scope === "double_charge") return "Double charges";
  const words = texts.flatMap(allWordsOf);
  const names = common(faults, ({ variants, things, functions }) => [
    ...new Set([...variants.flat(), ...things, ...functions]),
  ])
    .slice(-MOST_NAMES)
    .map((name) => words.find((word) => stemOf(word) === name) ?? name.replaceAll("_", " "));
  const codes = common(faults, (fault) => fault.codes).slice(0, 1);
  const subject = [...names, ...codes.map((code) => `(${code.toUpperCase()})`)].join(" ");
  return subject ? `Problem with ${subject}` : "A problem that several customers reported";
}
