import { describeApproval, pendingApprovals } from "../desk/approvals.ts";
import { channelState } from "../desk/channels.ts";
import { maybeOne, one, type Sql } from "../infra/postgres/database.ts";

const MOST_LISTED = 50;

export interface Status {
  messages: Record<"pending" | "answered" | "silent" | "failed", number>;
  postsWaiting: number;
  paused: boolean;
  approvals: string[];
  failures: { what: string; reason: string; at: Date }[];
  escalations: {
    ticket: number | null;
    person: string;
    reason: string;
    owner: string | null;
    card: string;
    at: Date;
  }[];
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
     select case kind when 'mail' then kind else kind || ' to ' || rtrim(lane, '/') end, last_error, created_at from outbox
     where status = 'failed' or status = 'pending' and failures > 0
     order by at desc limit ${MOST_LISTED}`,
  );
  const escalations = await sql.query<Status["escalations"][number]>(
    `select ticket_id as ticket, asker ->> 'id' as person, reason, owner ->> 'name' as owner, opened_at as at,
            coalesce(card.status, 'no triage channel') as card
     from escalations e left join outbox card on card.id = card_id where e.status in ('open', 'claimed')
     order by card.status is not distinct from 'sent', at limit ${MOST_LISTED}`,
  );
  const { paused } = await channelState(sql, "");
  const approvals = (await pendingApprovals(sql)).map(describeApproval);
  return {
    messages,
    postsWaiting,
    paused,
    approvals,
    failures: failures.rows,
    escalations: escalations.rows,
  };
}

/** Why the latest card did not reach triage, or null if it did. */
export async function triageProblem(sql: Sql): Promise<string | null> {
  const card = await maybeOne<{ problem: string | null }>(
    sql,
    `select case when outbox.status <> 'sent' then last_error end as problem
     from escalations e join outbox on outbox.id = card_id order by e.id desc limit 1`,
  );
  return card?.problem ?? null;
}
