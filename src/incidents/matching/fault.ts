import { findAct, topicOf, type Understanding } from "../../domain/acts.ts";
import { head } from "../../domain/text.ts";
import { type Clause, namesOf, RULING_OUT, readClauses } from "./clauses.ts";
import { codesIn, gatewayErrorsIn } from "./codes.ts";
import { type Names, namesSomething } from "./words.ts";

/** What a message says is wrong. */
export interface Fault extends Names {
  /** `any` only asks whether there is an incident. */
  scope: "whole" | "part" | "any" | "double_charge";
  /** The product's own error codes. */
  codes: string[];
}

const LONGEST_READ = 1200;
/** The reader has learnt from far more examples whether a message reports anything, so its opinion weighs this much. */
const READER_ODDS = 4;
/** Among the many clauses of a long question, one may sound like a complaint by chance. */
const MOST_CLAUSES_AGAINST_READER = 2;

function isComplaint({ says }: Clause): boolean {
  return says !== "aside";
}

/** "The booking system is down" is of the whole service, and "the export service is down" is not. */
function isOfWhole({ says, isSure, names }: Clause, soundsLikeOutage: boolean): boolean {
  if (says !== "whole" || names.functions.length + names.flaws.length > 0) return false;
  return names.things.length > 0
    ? names.hasWhole && soundsLikeOutage
    : isSure || soundsLikeOutage || names.hasWhole;
}

/** The clause that names what fails. In "I press export and nothing happens" it comes before the complaint. */
function subjectIn(clauses: Clause[]): Clause | undefined {
  const before = clauses.slice(0, clauses.findIndex(isComplaint)).reverse();
  return [...clauses.filter(isComplaint), ...before].find(({ names }) => namesSomething(names));
}

function faultIn(clauses: Clause[], codes: string[], soundsLikeOutage: boolean): Fault | null {
  const complaints = clauses.filter(isComplaint);
  const subject = complaints.length > 0 ? subjectIn(clauses) : undefined;
  const all = namesOf(subject ? [subject, ...complaints] : complaints);
  const unnamed = { ...all, codes, functions: [], things: [] };
  // Unless the reader hears an outage, "nothing loads" is said of whatever else is complained of.
  const namesPart = complaints.some(({ says, names }) => says === "flaw" || namesSomething(names));
  if ((soundsLikeOutage || !namesPart) && complaints.some((clause) => isOfWhole(clause, soundsLikeOutage)))
    return { ...unnamed, scope: "whole" };
  if (subject) {
    const { functions, things } = subject.names;
    const flaws = subject.says === "flaw" && all.flaws.length === 0 ? ["wrong"] : all.flaws;
    return { ...unnamed, functions, things, flaws, scope: "part" };
  }
  if (codes.length > 0) return { ...unnamed, scope: "part" };
  if (complaints.length === 0) return null;
  if (complaints.every(({ says }) => says === "asks")) return { ...unnamed, scope: "any" };
  return soundsLikeOutage ? { ...unnamed, scope: "whole" } : null;
}

function faultOddsOf({ acts, isSure }: Understanding, soundsLikeOutage: boolean): number {
  if (soundsLikeOutage || findAct(acts, "report", "not_solved")) return READER_ODDS;
  return isSure && !findAct(acts, "chase", "want_person") ? 1 / READER_ODDS : 1;
}

/** Null unless it is happening now, and could be happening to others. */
export function faultOfMessage(text: string, reading: Understanding): Fault | null {
  const { acts, isSure, mayMean, request } = reading;
  if (findAct(acts, "sensitive", "suggest") || (isSure && acts.every(({ type }) => type === "solved")))
    return null;
  const dispute = findAct(acts, "dispute");
  if (dispute)
    return dispute.topic === "double_charge" ? { ...namesOf([]), codes: [], scope: "double_charge" } : null;
  const words = head(request || text, LONGEST_READ);
  const soundsLikeOutage =
    [...acts, mayMean].some((act) => act && topicOf(act) === "report_problem.outage") ||
    gatewayErrorsIn(words).length > 0;
  const faultOdds = faultOddsOf(reading, soundsLikeOutage);
  const clauses = readClauses(words, faultOdds);
  if (faultOdds < 1 && clauses.length > MOST_CLAUSES_AGAINST_READER) return null;
  if (clauses.some(({ says }) => RULING_OUT.includes(says))) return null;
  return faultIn(clauses, codesIn(words), soundsLikeOutage);
}

/** A title tells of a fault however it is put, so all of it counts. */
export function faultOfTitle(title: string): Fault {
  const clauses = readClauses(head(title, LONGEST_READ), READER_ODDS);
  const names = namesOf(clauses);
  const isWhole = namesSomething(names)
    ? clauses.some((clause) => isOfWhole(clause, true)) && names.functions.length === 0
    : names.hasWhole || clauses.some(({ says }) => says === "whole" || says === "asks");
  return { ...names, codes: codesIn(title), scope: isWhole ? "whole" : "part" };
}
