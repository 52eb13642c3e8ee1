import type { Sql } from "../infra/postgres/database.ts";

// The demo's tickets. They are written directly, as a past that no command could make.

/** Each high-priority sample that is resolved was once with a lead, so that the desk's reports have something to show. */
async function insertSampleEscalations(sql: Sql): Promise<void> {
  await sql.query(
    `with answered as (
       update tickets set clocks_started_at = created_at, first_clocks_started_at = created_at,
         first_respond_by = created_at + interval '1 hour', resolve_by = created_at + interval '8 hours',
         first_responded_at = created_at + (resolved_at - created_at) / 10,
         rating = case when id % 2 = 0 then null when resolved_at > created_at + interval '10 hours' then 'bad' else 'good' end
       where priority = 'high' and status = 'resolved' returning *
     )
     insert into escalations (ticket_id, reason, ending, priority, assignee_name, opened_at, respond_by, resolve_by,
                              responded_at, closed_at, rating)
     select id, 'urgent', 'resolved', priority, assignee, created_at, first_respond_by, resolve_by,
            first_responded_at, resolved_at, rating
     from answered order by id`,
  );
}

/**
 * Sample tickets are those that nobody asked for. They move by whole days, so that they always end today. The demo's
 * day moves those that it has taken up, and the rest then end two days before it.
 */
export async function moveSamplesToToday(sql: Sql): Promise<void> {
  await sql.query(
    `with latest as (
       select date_trunc('day', now() - max(created_at) filter (where not is_sample)
                                - case when bool_or(is_sample) then interval '2 days' else '0' end) as gap
       from tickets where requester is null
     ),
     moved as (
       update escalations set opened_at = opened_at + gap, respond_by = respond_by + gap, resolve_by = resolve_by + gap,
         responded_at = responded_at + gap, closed_at = closed_at + gap
       from latest where ticket_id in (select id from tickets where requester is null and not is_sample) and ending = 'resolved'
         and gap >= interval '1 day'
     )
     update tickets set created_at = created_at + gap, updated_at = least(updated_at + gap, now()),
       resolved_at = case when resolved_at is not null then least(resolved_at + gap, now()) end,
       first_clocks_started_at = first_clocks_started_at + gap, first_respond_by = first_respond_by + gap,
       first_responded_at = first_responded_at + gap,
       resolve_by = case when status = 'resolved' then resolve_by + gap else resolve_by end
     from latest where requester is null and not is_sample and gap >= interval '1 day'`,
  );
}

export async function insertSampleTickets(sql: Sql, rows: object[]): Promise<void> {
  await sql.query(
    `insert into tickets (id, customer_id, issue, topic, status, priority, assignee, created_at, updated_at, resolved_at)
     select id, customer_id, issue, topic, status, priority, assignee, created_at, coalesce(resolved_at, created_at), resolved_at
     from json_populate_recordset(null::tickets, $1)`,
    [JSON.stringify(rows)],
  );
  await sql.query("select setval(pg_get_serial_sequence('tickets', 'id'), max(id)) from tickets");
  await insertSampleEscalations(sql);
}
