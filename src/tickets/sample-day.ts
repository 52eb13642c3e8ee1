import { minute } from "../domain/text.ts";
import { maybeOne, one, type Sql } from "../infra/postgres/database.ts";
import { moveTimes } from "../infra/postgres/move-times.ts";

// The tickets of the demo's day, which is played in a moment and then moved into the past.

/** One of the sample data's unresolved tickets. Null when it is gone, or someone has worked on it. */
export async function untouchedSample(sql: Sql, issue: string): Promise<number | null> {
  const found = await maybeOne<{ id: number }>(
    sql,
    `select id from tickets t where issue = $1 and requester is null and status <> 'resolved'
       and not exists (select from ticket_events where ticket_id = t.id) for no key update`,
    [issue],
  );
  return found?.id ?? null;
}

export async function markAsSample(sql: Sql, id: number): Promise<void> {
  await sql.query("update tickets set is_sample = true where id = $1 and not is_sample", [id]);
}

export interface Activity {
  /** Null when nothing has happened. */
  lastAt: Date | null;
  isByPerson: boolean;
}

export function activitySince(sql: Sql, ids: number[], since: Date): Promise<Activity> {
  return one<Activity>(
    sql,
    `select max(created_at) as "lastAt", count(*) filter (where origin not in ('timer', 'outbox')) > 0 as "isByPerson"
     from ticket_events where ticket_id = any($1) and created_at > $2`,
    [ids, since],
  );
}

/** A snooze's event names the time at which it ends. */
async function moveSnoozes(sql: Sql, ids: number[], ms: number): Promise<void> {
  const { rows } = await sql.query<{ id: string; until: Date }>(
    `select id, (change ->> 'snoozedUntil')::timestamptz as until from ticket_events
     where ticket_id = any($1) and change ->> 'snoozedUntil' is not null`,
    [ids],
  );
  for (const { id, until } of rows) {
    const moved = new Date(until.getTime() + ms);
    await sql.query(
      "update ticket_events set change = change || $2, text = replace(text, $3, $4) where id = $1",
      [id, { snoozedUntil: moved }, minute(until), minute(moved)],
    );
  }
}

export async function moveSampleTickets(sql: Sql, ids: number[], ms: number): Promise<void> {
  if (ids.length === 0) return;
  const ofThem = { where: "ticket_id = any($1)", key: ids };
  const chosen = [
    { table: "tickets", where: "id = any($1)", key: ids },
    { table: "ticket_events", ...ofThem },
    { table: "ticket_participants", ...ofThem },
    { table: "escalations", ...ofThem },
  ];
  await moveTimes(sql, chosen, ms);
  await moveSnoozes(sql, ids, ms);
}

/** Gives the resolved sample tickets that have none a first response, deadlines and some ratings, for the reports. */
export async function addSampleResponses(sql: Sql): Promise<void> {
  // The multiples of the id spread the values, the same way every time. About one response in nine is late.
  await sql.query(
    `with samples as (
       select id, case priority when 'medium' then interval '4 hours' else interval '8 hours' end as to_respond,
              case priority when 'medium' then interval '24 hours' else interval '72 hours' end as to_resolve,
              case when id % 9 = 0 then 1.1 + id % 5 / 10.0 else (5 + id * 37 % 50) / 100.0 end as share
       from tickets t
       where requester is null and status = 'resolved' and priority <> 'high' and first_clocks_started_at is null
         and not exists (select from ticket_events where ticket_id = t.id)
     )
     update tickets t set clocks_started_at = created_at, first_clocks_started_at = created_at,
       first_respond_by = created_at + to_respond, resolve_by = created_at + to_resolve,
       first_responded_at = least(created_at + to_respond * share, resolved_at),
       rating = case when t.id % 5 > 1 then null
                     when resolved_at > created_at + to_resolve and t.id % 3 = 0 then 'bad' else 'good' end
     from samples where samples.id = t.id`,
  );
}
