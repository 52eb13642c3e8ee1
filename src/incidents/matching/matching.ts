import type { Understanding } from "../../domain/acts.ts";
import { type Fault, faultOfMessage, faultOfTitle } from "./fault.ts";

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

const faults = new WeakMap<Understanding, Fault | null>();

function faultOf({ text, reading }: Report): Fault | null {
  if (!faults.has(reading)) faults.set(reading, faultOfMessage(text, reading));
  return faults.get(reading) ?? null;
}

function shared(a: string[], b: string[]): number {
  return a.filter((name) => b.includes(name)).length;
}

function conflict(a: string[], b: string[]): boolean {
  return a.length > 0 && b.length > 0 && shared(a, b) === 0;
}

function areToldApart(a: Fault, b: Fault): boolean {
  return a.variants.some((named, set) => conflict(named, b.variants[set] ?? []));
}

function isSame(a: Fault, b: Fault): boolean {
  if (shared(a.codes, b.codes) > 0) return true;
  if (a.scope !== "part" || b.scope !== "part")
    return a.scope === b.scope || [a, b].every(({ scope }) => scope === "whole" || scope === "any");
  if (areToldApart(a, b) || conflict(a.functions, b.functions) || conflict(a.codes, b.codes)) return false;
  if (a.flaws.length + b.flaws.length > 0 && shared(a.flaws, b.flaws) === 0) return false;
  return shared(a.functions, b.functions) + shared(a.things, b.things) > 0;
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

function fits(fault: Fault, { title, reports }: KnownIncident): boolean {
  const titled = faultOfTitle(title);
  if (titled && areToldApart(fault, titled)) return false;
  if (titled && isSame(fault, titled)) return true;
  const known = reports.flatMap((report) => faultOf(report) ?? []);
  return known.filter((one) => isSame(fault, one)).length > known.length / 3;
}

/** The one incident that the words report or ask about. Null in doubt, and if they fit two equally. */
export function incidentOf<Incident extends KnownIncident>(
  report: Report,
  open: Incident[],
): Incident | null {
  const fault = open.length > 0 ? faultOf(report) : null;
  if (!fault || fault.scope === "double_charge") return null;
  const fitting = open.filter((incident) => fits(fault, incident));
  const candidates = fitting.length === 0 && fault.scope === "any" ? open : fitting;
  return candidates.length === 1 ? (candidates[0] ?? null) : null;
}
