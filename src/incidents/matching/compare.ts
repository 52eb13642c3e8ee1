import type { Fault } from "./fault.ts";

/** With more things of its own than this, a report only mentions the function that it shares. */
const MOST_OTHER_THINGS = 2;

function shared(a: string[], b: string[]): number {
  return a.filter((name) => b.includes(name)).length;
}

/** Both name some, and none is in both. */
export function conflict(a: string[], b: string[]): boolean {
  return a.length > 0 && b.length > 0 && shared(a, b) === 0;
}

/** Their error codes, regions, formats or the like differ, however alike the rest is. */
export function areToldApart(a: Fault, b: Fault): boolean {
  if (shared(a.codes, b.codes) > 0) return false;
  return (
    conflict(a.codes, b.codes) || a.variants.some((named, set) => conflict(named, b.variants[set] ?? []))
  );
}

function isSamePart(a: Fault, b: Fault): boolean {
  const [functions, things] = [shared(a.functions, b.functions), shared(a.things, b.things)];
  const mostFunctions = Math.max(a.functions.length, b.functions.length);
  if (functions > 0 && functions === mostFunctions)
    return Math.max(a.things.length, b.things.length) - things <= MOST_OTHER_THINGS;
  if (conflict(a.functions, b.functions)) return false;
  // One shared word is enough only where it is all that one of them names.
  return (
    things > 1 || (things === 1 && mostFunctions === 0 && Math.min(a.things.length, b.things.length) === 1)
  );
}

export function isSame(a: Fault, b: Fault): boolean {
  if (shared(a.codes, b.codes) > 0) return true;
  if (a.scope !== "part" || b.scope !== "part")
    return a.scope === b.scope || [a, b].every(({ scope }) => scope === "whole" || scope === "any");
  const failAlike = a.flaws.length + b.flaws.length === 0 || shared(a.flaws, b.flaws) > 0;
  // A part has many ways to be wrong, so these must not differ in what is.
  if (a.flaws.length > 0 && conflict(a.things, b.things)) return false;
  return failAlike && !areToldApart(a, b) && isSamePart(a, b);
}
