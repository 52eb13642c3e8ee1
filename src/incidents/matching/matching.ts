import type { Understanding } from "../../domain/acts.ts";
import { codesIn, gatewayErrorsIn } from "./codes.ts";
import { areToldApart, conflict, isSame } from "./compare.ts";
import { type Fault, faultOfMessage, faultOfTitle } from "./fault.ts";
import { titleOfFaults } from "./title.ts";

/** A customer's words, with what the local reader made of them. */
export interface Report {
  text: string;
  reading: Understanding;
}

/** What is known of an open incident. */
export interface KnownIncident {
  title: string;
  /** What leads have sent to customers about it. */
  updates: string[];
  /** The words of its tickets. */
  reports: Report[];
}

/**
 * A message that the title does not fit must be like more than this share, since some are linked by mistake.
 * To show that an incident is wider than its title, it takes most of them, and at least two.
 */
const SHARE_OF_TICKETS = 1 / 3;

/** Each new ticket is compared with the same recent reports. */
const faults = new WeakMap<Understanding, Fault | null>();

function faultOf({ text, reading }: Report): Fault | null {
  if (!faults.has(reading)) faults.set(reading, faultOfMessage(text, reading));
  return faults.get(reading) ?? null;
}

/** Whether the words tell of something that many customers could meet at once. */
export function mayBeWidespread(report: Report): boolean {
  return faultOf(report) !== null;
}

/** Those of `others` that tell of the same problem as `report`. */
export function reportsLike<Other extends Report>(report: Report, others: Other[]): Other[] {
  const fault = faultOf(report);
  if (!fault) return [];
  return others.filter((other) => {
    const theirs = faultOf(other);
    return theirs !== null && isSame(fault, theirs);
  });
}

/** For an incident that is opened from these reports. */
export function titleFor(reports: Report[]): string {
  return titleOfFaults(
    reports.flatMap((report) => faultOf(report) ?? []),
    reports.map(({ text }) => text),
  );
}

function fits(text: string, fault: Fault, { title, updates, reports }: KnownIncident): boolean {
  // Only their codes are taken from updates, which also name what is not affected.
  const titled = { ...faultOfTitle(title), codes: codesIn([title, ...updates].join("\n")) };
  // In an outage, people report the 502 on whichever page they wanted.
  const seen = gatewayErrorsIn([title, ...updates, ...reports.map((report) => report.text)].join("\n"));
  if (titled.scope === "whole" && gatewayErrorsIn(text).some((status) => seen.includes(status))) return true;
  if (fault.scope === "part" && areToldApart(fault, titled)) return false;
  const known = reports.flatMap((report) => faultOf(report) ?? []).filter(({ scope }) => scope !== "any");
  // "Bank sync failing" is not about the calendar's sync, unless its tickets show that it is.
  const things = [titled, ...known].flatMap((one) => one.things);
  const isElsewhere = titled.scope === "part" && titled.things.length > 0 && conflict(fault.things, things);
  if (isElsewhere && fault.codes.length === 0) return false;
  const alike = known.filter((one) => isSame(fault, one)).length;
  const needed = fault.scope === "part" ? known.length * SHARE_OF_TICKETS : Math.max(reports.length / 2, 1);
  return isSame(fault, titled) || alike > needed;
}

/** The one incident that the words report or ask about. Null in doubt, and if they fit two equally. */
export function incidentOf<Incident extends KnownIncident>(
  report: Report,
  open: Incident[],
): Incident | null {
  const fault = open.length > 0 ? faultOf(report) : null;
  if (!fault || fault.scope === "double_charge") return null;
  const fitting = open.filter((incident) => fits(report.reading.request, fault, incident));
  const candidates = fitting.length === 0 && fault.scope === "any" ? open : fitting;
  return candidates.length === 1 ? (candidates[0] ?? null) : null;
}
