import { cardsOf } from "../desk/cards/store.ts";
import { channelState } from "../desk/channels.ts";
import { one, type Sql } from "../infra/postgres/database.ts";
import { statesOf } from "../messaging/outbox/card-posts.ts";
import { describeApproval, pendingApprovals } from "../pending/approvals.ts";
import { escalatedTickets } from "../tickets/store.ts";

const MOST_LISTED = 50;

/** A message, with an id such as `m41`, or a post, such as `p97`. */
interface Item {
  id: string;
  what: string;
  reason: string;
  at: Date;
}

export interface Backlog {
  messages_waiting: number;
  queue_age_seconds: number;
  posts_waiting: number;
  outbox_age_seconds: number;
  messages_failed: number;
  posts_failed: number;
  escalations_open: number;
}

export interface Status {
  messages: Record<"pending" | "answered" | "silent" | "failed", number>;
  postsWaiting: number;
  paused: boolean;
  approvals: string[];
  waiting: Item[];
  failures: Item[];
  escalations: {
    ticket: number | null;
    person: string;
    reason: string;
    owner: string | null;
    card: string;
    at: Date;
  }[];
}

/** Those whose card has not been posted come first. */
async function openEscalations(sql: Sql): Promise<Status["escalations"]> {
  const tickets = await escalatedTickets(sql);
  const cards = await cardsOf(sql, tickets);
  const posts = await statesOf(
    sql,
    [...cards.values()].flatMap(({ postId }) => postId ?? []),
  );
  const statuses = new Map(posts.map(({ id, status }) => [id, status]));
  const rows = tickets.map(({ id, participants, escalation, owner, ownership, clocksStartedAt }) => ({
    ticket: id,
    person: participants[0]?.person.id ?? "nobody in a chat",
    reason: escalation?.reason ?? "",
    owner: ownership === "claimed" ? (owner?.name ?? null) : null,
    at: clocksStartedAt ?? new Date(),
    card: statuses.get(cards.get(id)?.postId ?? "") ?? "no triage channel",
  }));
  return rows.sort((a, b) => Number(a.card === "sent") - Number(b.card === "sent")).slice(0, MOST_LISTED);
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
  const post = "'p' || id, case kind when 'mail' then kind else kind || ' to ' || rtrim(lane, '/') end";
  const waiting = await sql.query<Item>(
    `select 'm' || i.id as id, 'message from ' || sender as what, received_at as at,
       case when last_error is not null then 'to be tried again after: ' || last_error
            when not_before > now() then case when is_slowed then 'its sender is being slowed' else 'waiting for the rest of a burst' end
            when busy_until <= now() then 'no worker has taken it'
            when turn_id is null then 'behind an earlier message' else 'being answered' end as reason
     from inbox i join conversations c on c.id = conversation_id left join turns on turns.id = turn_id where status = 'pending'
     union all
     select ${post}, created_at,
       case when failures > 0 then 'to be tried again after: ' || last_error when busy_until > now() then 'being sent'
            when exists (select from outbox where channel_key = o.channel_key and status = 'pending' and (id < o.id or urgency > o.urgency)) then 'behind an earlier post'
            else 'no worker has taken it' end
     from outbox o where status = 'pending'
     order by at limit ${MOST_LISTED}`,
  );
  const failures = await sql.query<Item>(
    `select 'm' || inbox.id as id, 'message from ' || sender as what, coalesce(last_error, reason) as reason, received_at as at
     from inbox join turns on turns.id = turn_id where status = 'failed'
     union all
     select ${post}, last_error, created_at from outbox where status = 'failed'
     order by at desc limit ${MOST_LISTED}`,
  );
  const { paused } = await channelState(sql, "");
  const approvals = (await pendingApprovals(sql)).map(describeApproval);
  return {
    messages,
    postsWaiting,
    paused,
    approvals,
    waiting: waiting.rows,
    failures: failures.rows,
    escalations: await openEscalations(sql),
  };
}

/** Quick at any size, since it reads only what waits or has failed. */
export function readBacklog(sql: Sql): Promise<Backlog> {
  const count = (table: string, status: string): string =>
    `(select count(*)::int from ${table} where status = '${status}')`;
  const age = (table: string, since: string): string =>
    `(select greatest(extract(epoch from now() - min(${since})), 0)::float from ${table} where status = 'pending')`;
  return one<Backlog>(
    sql,
    `select ${count("inbox", "pending")} as messages_waiting, ${age("inbox", "received_at")} as queue_age_seconds,
            ${count("outbox", "pending")} as posts_waiting, ${age("outbox", "created_at")} as outbox_age_seconds,
            ${count("inbox", "failed")} as messages_failed, ${count("outbox", "failed")} as posts_failed,
            (select count(*)::int from tickets where escalation_id is not null and ownership <> 'claimed') as escalations_open`,
  );
}
