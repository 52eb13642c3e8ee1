import type { Sql } from "../infra/postgres/database.ts";

export interface Failed {
  messageIds: string[];
  postIds: string[];
}

/** Reads ids such as `m41` and `p97`, and leaves out anything else. */
export function failedIn(ids: string[]): Failed {
  const numbered = (letter: string): string[] =>
    ids.filter((id) => id[0] === letter && /^.[1-9]\d{0,17}$/.test(id)).map((id) => id.slice(1));
  return { messageIds: numbered("m"), postIds: numbered("p") };
}

/** Puts failed messages and posts back in line: these, or with null all. Returns those that it found. */
export async function retryFailed(sql: Sql, only: Failed | null): Promise<Failed> {
  // A message keeps its turn, and so its write keys: what the failed attempts did is not done again.
  const messages = await sql.query<{ id: string }>(
    `with again as (
       update turns set attempts = 1, failures = 0, finished_at = null
       where id in (select turn_id from inbox where status = 'failed' and ($1::bigint[] is null or id = any($1))) returning id
     )
     update inbox set status = 'pending', reason = null from again where turn_id = again.id returning inbox.id`,
    [only?.messageIds],
  );
  // A mail's text is gone by now, and an update would put a card back to an older state.
  const posts = await sql.query<{ id: string }>(
    `update outbox set status = 'pending', failures = 0, upload_failures = 0, created_at = now(), finished_at = null
     where status = 'failed' and kind not in ('mail', 'update') and ($1::bigint[] is null or id = any($1)) returning id`,
    [only?.postIds],
  );
  return { messageIds: messages.rows.map(({ id }) => id), postIds: posts.rows.map(({ id }) => id) };
}
