import type { Finding } from "../domain/adapter.ts";
import { errorText } from "../domain/text.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { Connection } from "./connections.ts";
import { unfinishedFilings } from "./filing/store.ts";
import { trackerProblem } from "./following/store.ts";
import { type AwaitedIssue, awaitedIssues } from "./store.ts";

const NO_LONGER_SET_UP = "is no longer in the policy file";

function withoutFullStop(text: string): string {
  return text.replace(/\.$/, "");
}

function issueProblem({ tracker, state, problem }: AwaitedIssue, names: string[]): string | null {
  if (state === "gone")
    return "it was deleted, or may no longer be read. Link another issue, and unlink this one";
  return names.includes(tracker) ? problem : `its tracker, “${tracker}”, ${NO_LONGER_SET_UP}`;
}

/** Those of single issues and filings, each without its full stop. `names` are the policy's trackers. */
export async function issueProblems(sql: Sql, names: string[]): Promise<string[]> {
  const problems: string[] = [];
  for (const issue of await awaitedIssues(sql)) {
    const problem = issueProblem(issue, names);
    if (problem)
      problems.push(`${issue.key}, the issue of ticket #${issue.ticketIds.join(", #")}: ${problem}`);
  }
  for (const {
    ticketId,
    trackers: [tracker = ""],
    problem,
  } of await unfinishedFilings(sql)) {
    const why = names.includes(tracker) ? problem : `“${tracker}” ${NO_LONGER_SET_UP}`;
    if (why) problems.push(`the issue of ticket #${ticketId} is not filed: ${why}`);
  }
  return [...new Set(problems.map(withoutFullStop))];
}

/** The same, after those of whole trackers, as the workers last found them. */
export async function trackerProblems(sql: Sql, names: string[]): Promise<string[]> {
  const problems: string[] = [];
  for (const name of names) {
    const problem = await trackerProblem(sql, name);
    if (problem) problems.push(`the tracker “${name}”: ${withoutFullStop(problem)}`);
  }
  return [...problems, ...(await issueProblems(sql, names))];
}

/** For the doctor. It asks the tracker, and writes nothing there. */
export function examineTracker({ name, client }: Connection): Promise<Finding> {
  return client.check().then(
    (found) => ({ what: `tracker ${name}: ${found}`, problem: null }),
    (error) => ({ what: `tracker ${name}`, problem: withoutFullStop(errorText(error)) }),
  );
}
