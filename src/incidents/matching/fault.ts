import { findAct, topicOf, type Understanding } from "../../domain/acts.ts";
import { head } from "../../domain/text.ts";
import { type Clause, namesOf, readClauses } from "./clauses.ts";
import type { Names } from "./words.ts";

/** What a message says is wrong. */
export interface Fault extends Names {
  /** `any` only asks whether there is an incident. */
  scope: "whole" | "part" | "any" | "double_charge";
  /** The product's own error codes. */
  codes: string[];
}

const LONGEST_READ = 1200;
/** "ERR_SYNC_17", or what follows "error" or "code". An order's number may look the same, but follows neither. */
const CODE =
  /\b[A-Z]{2,}(?:_[A-Z\d]+)+\b|\bE(?:RR)?-?\d{3,5}\b|(?<=\b(?:[Ee]rror|ERROR|[Cc]ode)[:\s#"'(]{1,3})(?:[A-Za-z]{1,6}-?\d{2,6}|\d{4,6})\b/g;

function codesIn(text: string): string[] {
  return (text.match(CODE) ?? []).map((code) => code.toUpperCase().replace("-", ""));
}

function namesSomething({ functions, things }: Names): boolean {
  return functions.length + things.length > 0;
}

/** The clause that names what fails. In "I press export and nothing happens" it comes before the complaint. */
function subjectIn(clauses: Clause[]): Clause | undefined {
  const complaints = clauses.filter(({ says }) => says !== "aside");
  const before = clauses.slice(0, clauses.indexOf(complaints[0] as Clause)).reverse();
  return [...complaints, ...before].find(({ names }) => namesSomething(names));
}

function faultIn(text: string, clauses: Clause[], soundsLikeOutage: boolean): Fault | null {
  const complaints = clauses.filter(({ says }) => says !== "aside");
  if (complaints.length === 0) return null;
  const subject = subjectIn(clauses);
  const { flaws, variants, entrances } = namesOf(subject ? [subject, ...complaints] : complaints);
  const details = { flaws, variants, entrances, codes: codesIn(text) };
  const unnamed = { ...details, functions: [], things: [] };
  if (complaints.some(({ says, names }) => says === "whole" && names.functions.length === 0))
    return { ...unnamed, scope: "whole" };
  if (subject) return { ...subject.names, ...details, scope: "part" };
  if (complaints.every(({ says }) => says === "asks")) return { ...unnamed, scope: "any" };
  if (soundsLikeOutage) return { ...unnamed, scope: "whole" };
  return details.codes.length > 0 ? { ...unnamed, scope: "part" } : null;
}

/** Null unless it is happening now, and could be happening to others. */
export function faultOfMessage(text: string, reading: Understanding): Fault | null {
  const { acts, mayMean, request } = reading;
  if (findAct(acts, "sensitive")) return null;
  const dispute = findAct(acts, "dispute");
  if (dispute)
    return dispute.topic === "double_charge" ? { ...namesOf([]), codes: [], scope: "double_charge" } : null;
  const words = head(request || text, LONGEST_READ);
  const clauses = readClauses(words);
  if (clauses.some(({ says }) => says === "own" || says === "over")) return null;
  const soundsLikeOutage = [...acts, mayMean].some((act) => act && topicOf(act) === "report_problem.outage");
  return faultIn(words, clauses, soundsLikeOutage);
}

/** A title tells of a fault however it is put, so all of it counts. */
export function faultOfTitle(title: string): Fault | null {
  const clauses = readClauses(title);
  const names = namesOf(clauses);
  const isWhole = clauses.some(({ says }) => says === "whole") && names.functions.length === 0;
  const codes = codesIn(title);
  if (isWhole || (!namesSomething(names) && names.entrances.length > 0))
    return { ...names, things: [], codes, scope: "whole" };
  return { ...names, codes, scope: "part" };
}
