import { maybeOne, one, type Sql } from "../infra/postgres/database.ts";

const MOST_LISTED = 50;

export interface Status {
  messages: Record<"pending" | "answered" | "silent" | "failed", number>;
  postsWaiting: number;
  failures: { what: string; reason: string; at: Date }[];
  escalations: { ticket: number | null; person: string; reason: string; card: string; at: Date }[];
}

export async function readStatus(sql: Sql): Promise<Status> {
  const { postsWaiting, ...messages } = await one<Status["messages"] & { postsWaiting: number }>(
    sql,
    `select count(*) filter (where status = 'pending')::int as pending,
            count(*) filter (where status = 'answered')::int as answered,
            count(*) filter (where status = 'silent')::int as silent,
            count(*) filter (where status = 'failed')::int as failed,
            (select count(*)::int from outbox where status = 'pending') as "postsWaiting"
     from inbox`,
  );
  const failures = await sql.query<Status["failures"][number]>(
    `select 'message from ' || sender as what, coalesce(last_error, reason) as reason, received_at as at
     from inbox join turns on turns.id = turn_id where status = 'failed'
     union all
     select kind || ' to ' || rtrim(lane, '/'), last_error, created_at from outbox
     where status = 'failed' or status = 'pending' and failures > 0
     order by at desc limit ${MOST_LISTED}`,
  );
  const escalations = await sql.query<Status["escalations"][number]>(
    `select * from (
       select distinct on (coalesce(ticket_id, -h.id)) ticket_id as ticket, person, reason, h.created_at as at,
              coalesce(card.status, 'no triage channel') as card
       from handoffs h left join tickets t on t.id = ticket_id left join outbox card on card.id = card_id
       where t.status is distinct from 'resolved'
       order by coalesce(ticket_id, -h.id), h.id desc
     ) latest order by card = 'sent', at desc limit ${MOST_LISTED}`,
  );
  return { messages, postsWaiting, failures: failures.rows, escalations: escalations.rows };
}

/** Why the latest card did not reach triage, or null if it did. */
export async function triageProblem(sql: Sql): Promise<string | null> {
  const card = await maybeOne<{ problem: string | null }>(
    sql,
    `select case when status <> 'sent' then last_error end as problem
     from handoffs join outbox on outbox.id = card_id order by handoffs.id desc limit 1`,
  );
  return card?.problem ?? null;
}
