import type { Content } from "../domain/message.ts";
import { one, type Sql } from "../infra/postgres/database.ts";

// What waited in a backup may have been sent or answered afterwards, by the database that was lost.

export interface WaitingPosts {
  /** On a platform that can be searched for them. */
  postsToReadBack: number;
  /** Those that go where nobody can look: to another platform, by mail, to a webhook, or as a file. */
  postsInDoubt: number;
}

/** A held post may have been released since, and a failed one retried. Only those for `outside` are counted. */
export function markPosts(
  sql: Sql,
  platforms: { searchable: string[]; outside: string[] },
): Promise<WaitingPosts> {
  return one(
    sql,
    `with marked as (
       update outbox set maybe_sent_since = least(maybe_sent_since, in_flight_since, created_at), resumed_at = null
       where status in ('pending', 'held', 'failed') and kind <> 'update'
       returning platform, platform = any($1) and file_id is null as can_read_back
     )
     select count(*) filter (where can_read_back)::int as "postsToReadBack",
            count(*) filter (where not can_read_back)::int as "postsInDoubt"
     from marked where platform = any($2)`,
    [platforms.searchable, platforms.outside],
  );
}

/** They are handled again, since the tickets that they led to are lost. Their answers are read back first. */
export async function markMessages(sql: Sql): Promise<number> {
  const { count } = await one<{ count: number }>(
    sql,
    `with waiting as (select trace, received_at from inbox where status in ('pending', 'failed')),
     marked as (
       insert into restored_work select split_part(trace, '-', 1), received_at from waiting where trace is not null
       on conflict do nothing
     )
     select count(*)::int from waiting`,
  );
  return count;
}

/** The waiting messages that are presses, or short enough to be commands. */
export async function waitingCommands(sql: Sql): Promise<Content[]> {
  const { rows } = await sql.query<{ content: Content }>(
    `select content from inbox
     where status in ('pending', 'failed') and (content ? 'press' or length(content ->> 'text') < 100)`,
  );
  return rows.map(({ content }) => content);
}
