import type { Adapters } from "../../domain/adapter.ts";
import type { ConditionalLine, Post } from "../../domain/post.ts";
import { say } from "../../domain/reply.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { SECOND_MS } from "../../infra/time.ts";
import { enqueue } from "./store.ts";

/** How long a post waits to learn whether the posts that its lines speak of got through. */
export const LINE_WAIT_MS = 10 * SECOND_MS;

/** A conditional line, once its wording is decided. */
export interface ClosingLine {
  text: string;
  isAboutAnswer: boolean;
  /** What to say later, once that post has been sent. */
  correction?: { postId: string; text: string };
}

/** Words each line by whether the post that it speaks of was sent. Null while it is worth waiting for one of those. */
export async function decideLines(
  sql: Sql,
  adapters: Adapters,
  { conditionalLines, ageMs }: { conditionalLines: ConditionalLine[]; ageMs: number },
): Promise<ClosingLine[] | null> {
  if (conditionalLines.length === 0) return [];
  const { rows: awaited } = await sql.query<{
    id: string;
    platform: string;
    status: string;
    isFailing: boolean;
  }>(
    `select post.id, post.platform, post.status, post.is_failing or coalesce(card.is_failing, false) as "isFailing"
     from outbox post left join outbox card on card.id = post.under_id and card.status = 'pending' where post.id = any($1)`,
    [conditionalLines.map(({ postId }) => postId)],
  );
  const isUndecided = awaited.some(({ status, platform }) => status === "pending" && adapters.has(platform));
  if (isUndecided && ageMs < LINE_WAIT_MS) return null;
  return conditionalLines.map(
    ({ postId, ifSent, ifQueued, otherwise, correction, isAboutAnswer = false }) => {
      const post = awaited.find(({ id }) => id === postId);
      if (post?.status === "sent") return { text: ifSent, isAboutAnswer };
      const isQueued = post?.status === "pending" && adapters.has(post.platform) && !post.isFailing;
      if (isQueued && ifQueued) return { text: ifQueued, isAboutAnswer };
      return {
        text: otherwise,
        isAboutAnswer,
        ...(post && correction && { correction: { postId, text: correction } }),
      };
    },
  );
}

/** Stores what will set these lines right. A person who takes over first makes that needless. */
export async function holdCorrections(
  sql: Sql,
  { conversationId, to }: Pick<Post, "conversationId" | "to">,
  lines: ClosingLine[],
): Promise<void> {
  for (const { postId, text } of lines.flatMap(({ correction }) => correction ?? []))
    await enqueue(sql, {
      kind: "notice",
      conversationId,
      to,
      body: [say(text)],
      ifTakenOver: [],
      followsPostId: postId,
    });
}

/** As SQL. It releases each correction whose post has been sent, and drops one that has waited as long as any post does. */
export const RELEASE_CORRECTIONS = `
  update outbox correction set status = case when awaited.status = 'sent' then 'pending' else 'dropped' end
  from outbox awaited
  where correction.status = 'held' and awaited.id = correction.follows_id
    and (awaited.status = 'sent' or correction.created_at < now() - interval '3 days')`;

/** The waiting posts, of any conversation, that have a line about this one. */
export async function postsAwaiting(sql: Sql, postId: string): Promise<string[]> {
  const { rows } = await sql.query<{ id: string }>(
    "select id from outbox where status = 'pending' and notices <> '[]' and notices @> $1",
    [JSON.stringify([{ postId }])],
  );
  return rows.map(({ id }) => id);
}
