import type { Issue } from "../tracker.ts";

// Jira's "done" category holds every way in which work can end, and each site names these for itself.

const FIXED = /^(?:done|fixed|resolved|completed?|implemented|released|deployed|shipped|delivered)$/i;
const DROPPED =
  /\b(?:won['’]?t|wontfix|will not|not|cannot|can['’]?t|duplicated?|cancell?ed|declined|rejected|invalid|incomplete|obsolete|abandoned|withdrawn|discarded|dropped|deferred|as designed|by design|out of scope)\b/i;

export function stateOf(
  category: string,
  status: string,
  resolution: string | undefined,
): Pick<Issue, "state" | "stateName"> {
  if (category !== "done")
    return { state: category === "indeterminate" ? "in_progress" : "open", stateName: status };
  // A team-managed project sets the resolution Done in each of its last columns, even one named "Won't Do".
  if (DROPPED.test(status) && !DROPPED.test(resolution ?? ""))
    return { state: "cancelled", stateName: status };
  const outcome = resolution ?? status;
  // A name that is not known to mean a fix is no ground for telling a customer of one.
  return FIXED.test(outcome.trim())
    ? { state: "done", stateName: status }
    : { state: "cancelled", stateName: outcome };
}
