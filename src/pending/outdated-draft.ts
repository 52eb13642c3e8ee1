import { isSavedAnswer, pathOfSavedAnswer } from "../domain/saved-answers.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { exchangesUpTo, postedAs } from "../messaging/exchanges.ts";

export const OUTDATED =
  "Since this draft was written, a lead has corrected or deleted an answer that it rests on.";

/** It quotes a saved answer that has changed or gone, or a page that a lead has corrected since. */
export async function isOutdated(sql: Sql, draft: { id: string; post_ids: string[] }): Promise<boolean> {
  const post = await postedAs(sql, draft.post_ids[0] ?? "0");
  const [asked] = post ? await exchangesUpTo(sql, post) : [];
  if (!asked || asked.sources.length === 0) return false;
  const { rows } = await sql.query<{ id: number; corrects: string[]; isNewer: boolean }>(
    `select id, corrects, saved_at > (select created_at from drafts where id = $1) as "isNewer" from published_answers`,
    [draft.id],
  );
  return asked.sources.some((source) =>
    isSavedAnswer(source)
      ? !rows.some(({ id, isNewer }) => pathOfSavedAnswer(id) === source && !isNewer)
      : rows.some(({ corrects, isNewer }) => isNewer && corrects.includes(source)),
  );
}
