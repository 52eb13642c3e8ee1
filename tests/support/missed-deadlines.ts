/**
 * In March 2020 in Berlin: 30 tickets of 10 accounts. The first 4 missed their first response, and the first 7 their
 * resolution. One more was opened in what is April there, but still March in UTC.
 */
export async function addMarchTickets({ db }, company) {
  await db.query("update customers set company = $1 where id = 1", [company]);
  await db.query(
    `insert into tickets (customer_id, issue, status, priority, assignee, assignee_name, created_at, resolved_at, clocks_started_at,
                          first_clocks_started_at, first_respond_by, first_responded_at, resolve_by)
     select 1 + n % 10, 'A problem', 'resolved', (array['low', 'medium', 'high'])[1 + n % 3], 'terminal:lead-Ada', 'Ada',
            at, at + interval '5 hours', at, at, at + case when n < 4 then interval '1 minute' else interval '1 hour' end,
            at + interval '20 minutes', at + case when n < 7 then interval '1 hour' else interval '1 day' end
     from generate_series(0, 30) n,
          lateral (select case when n = 30 then timestamptz '2020-03-31 22:30Z' else timestamptz '2020-03-01 10:00Z' + n * interval '1 day' end) t (at)`,
  );
}

export const MARCH = "from=2020-03-01&to=2020-03-31";
