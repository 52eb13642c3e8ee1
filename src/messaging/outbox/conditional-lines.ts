import type { Adapters } from "../../domain/adapter.ts";
import type { ConditionalLine } from "../../domain/post.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { SECOND_MS } from "../../infra/time.ts";

/** How long a post waits to learn whether the posts that its lines speak of got through. */
export const LINE_WAIT_MS = 10 * SECOND_MS;

/** A conditional line, once its wording is decided. */
export interface ClosingLine {
  text: string;
  isAboutAnswer: boolean;
}

/** Words each line by whether the post that it speaks of was sent. Null while it is worth waiting for one of those. */
export async function decideLines(
  sql: Sql,
  adapters: Adapters,
  { conditionalLines, ageMs }: { conditionalLines: ConditionalLine[]; ageMs: number },
): Promise<ClosingLine[] | null> {
  if (conditionalLines.length === 0) return [];
  const { rows: awaited } = await sql.query<{ id: string; platform: string; status: string }>(
    "select id, platform, status from outbox where id = any($1)",
    [conditionalLines.map(({ postId }) => postId)],
  );
  const isUndecided = awaited.some(({ status, platform }) => status === "pending" && adapters.has(platform));
  if (isUndecided && ageMs < LINE_WAIT_MS) return null;
  const sent = new Set(awaited.filter(({ status }) => status === "sent").map(({ id }) => id));
  return conditionalLines.map(({ postId, ifSent, otherwise, isAboutAnswer = false }) => ({
    text: sent.has(postId) ? ifSent : otherwise,
    isAboutAnswer,
  }));
}

/** The waiting posts, of any conversation, that have a line about this one. */
export async function postsAwaiting(sql: Sql, postId: string): Promise<string[]> {
  const { rows } = await sql.query<{ id: string }>(
    "select id from outbox where status = 'pending' and notices <> '[]' and notices @> $1",
    [JSON.stringify([{ postId }])],
  );
  return rows.map(({ id }) => id);
}
