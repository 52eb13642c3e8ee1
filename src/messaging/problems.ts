import { errorText, plural } from "../domain/text.ts";
import { type Database, maybeOne, type Sql, transaction } from "../infra/postgres/database.ts";

// Why messages cannot be stored or answered. These read only what waits.

/** A long analysis takes two minutes. Past this, something is wrong or there are too few workers. */
const LATE_MINUTES = 3;
/** One lost response, or one 429, is everyday weather. */
const FAILURES_TO_TELL = 2;

export interface Blockage {
  what: string;
  why: string;
}

/** Stores a message and takes it back, since a database that is full or read-only still answers a read. */
export function storingProblem(db: Database): Promise<string | null> {
  const probe = transaction(db, async (sql) => {
    await sql.query("savepoint probe");
    // It brings its own id, so that it uses up none of the messages'.
    await sql.query(
      `insert into inbox (id, key, sender, place, content, addressee, starts_thread, status, sent_at) overriding system value
       values (-pg_backend_pid(), gen_random_uuid(), '', '{}', '{}', 'bot', false, 'silent', now())`,
    );
    await sql.query("rollback to probe");
  });
  return probe.then(
    () => null,
    (error) => `messages cannot be stored: ${errorText(error)}`,
  );
}

export async function stuckMessages(sql: Sql): Promise<Blockage[]> {
  const stuck = await maybeOne<{ count: number; error: string | null }>(
    sql,
    `select count(*)::int, max(last_error) as error from inbox left join turns on turns.id = turn_id
     where status = 'pending'
       and (last_error is not null and attempts >= $1 or not_before < now() - $2 * interval '1 minute')
     having count(*) > 0`,
    [FAILURES_TO_TELL, LATE_MINUTES],
  );
  if (!stuck) return [];
  const why = stuck.error ?? `they have waited over ${LATE_MINUTES} minutes. Check that a worker is running`;
  return [{ what: `${plural(stuck.count, "message")} cannot be answered`, why }];
}

export async function stuckPosts(sql: Sql): Promise<Blockage[]> {
  const { rows } = await sql.query<{ platform: string; count: number; error: string }>(
    `select platform, count(*)::int, max(last_error) as error from outbox
     where status = 'pending' and failures >= $1 group by platform order by platform`,
    [FAILURES_TO_TELL],
  );
  return rows.map(({ platform, count, error }) => ({
    what: `${plural(count, "post")} cannot be sent to ${platform}`,
    why: error,
  }));
}
