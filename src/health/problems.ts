import { unmendedMistake } from "../desk/policy/mistakes.ts";
import type { Platform } from "../domain/adapter.ts";
import type { Database } from "../infra/postgres/database.ts";
import { SECOND_MS, within } from "../infra/time.ts";
import { storingProblem, stuckMessages, stuckPosts } from "../messaging/problems.ts";
import { notedProblems } from "../tools/plugins/problems.ts";
import { trackerProblems } from "../trackers/problems.ts";

const TOKEN_LIMIT_MS = 3 * SECOND_MS;

/** What keeps messages from being stored or answered, as far as a command can tell with no running service. */
export async function findProblems(
  db: Database,
  platforms: Platform[],
  plugins: string[],
  procedures: string[] = [],
  trackers: string[] = [],
): Promise<string[]> {
  const problems = await Promise.all([
    storingProblem(db),
    unmendedMistake(db),
    ...platforms.map(
      ({ adapter }) =>
        adapter.tokenProblem && within(TOKEN_LIMIT_MS, adapter.tokenProblem()).catch(() => null),
    ),
  ]);
  const backlogs = [...(await stuckMessages(db)), ...(await stuckPosts(db))];
  return [
    ...problems.flatMap((problem) => problem ?? []),
    ...(await notedProblems(db, plugins, procedures)),
    ...(await trackerProblems(db, trackers)),
    ...backlogs.map(({ what, why }) => `${what}: ${why}`),
  ];
}
