import { pageWithin } from "../domain/paging.ts";
import type { Address } from "../domain/people.ts";
import type { Priority, WaitingOn } from "../domain/records.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { one } from "../infra/postgres/database.ts";
import { Conditions } from "../infra/postgres/listing.ts";
import type { Owner } from "./ticket.ts";
import { VERSION } from "./versions.ts";

// Lists of tickets for staff, with or without a card. The pieces of SQL are all about the ticket `t`.

export const PAGE_SIZE = 50;
const DUE_SOON_HOURS = 4;
const ISSUE_START = 400;
const MOST_TAGS_OFFERED = 200;

const IS_OPEN = "t.status <> 'resolved'";
const RUNNING_RESOLVE_BY = "case when resting_since is null then resolve_by end";
const FIRST_DEADLINE = `case when ${IS_OPEN} then least(respond_by, ${RUNNING_RESOLVE_BY}) end`;

function hasRecipient(condition: string): string {
  return `exists (select from ticket_participants p where p.ticket_id = t.id and gets_replies and ${condition})`;
}

const AWAITS_REPLY = hasRecipient("wrote_at > coalesce(answered_at, '-infinity')");
const HAS_FAILED_REPLY = hasRecipient("delivery = 'failed'");

/** The start of an asker's last words or of a merged request, unless a reply came later. With neither, they are the request. */
const UNANSWERED = `(
  select json_build_object('text', left(text, ${ISSUE_START}), 'at', created_at) from (
    (select id, type is not distinct from 'replied' as is_reply, text, created_at from ticket_events
     where ticket_id = t.id and (type = 'replied' or (type = 'asker_wrote' or kind = 'message')
       and not coalesce(change @> '{"isBystander": true, "expectsAnswer": false}', false))
     order by id desc limit 1)
    union all
    select e.id, false, duplicate.issue, (change ->> 'owedSince')::timestamptz
    from ticket_events e join tickets duplicate on duplicate.id = (change ->> 'ticketId')::int
    where e.ticket_id = t.id and type = 'absorbed' and change ->> 'owedSince' is not null
    union all select 0, false, t.issue, t.created_at where ${AWAITS_REPLY}
    order by id desc limit 1) latest
  where not is_reply)`;

/** The views that are the same for everyone, as `mine` is not. Each is narrowed to unresolved tickets, except that `all` can be asked for others. */
const VIEWS = {
  unassigned: "assignee is null",
  waiting: "waiting_on = 'us'",
  due: `${FIRST_DEADLINE} < now() + interval '${DUE_SOON_HOURS} hours'`,
  snoozed: "waiting_on = 'snoozed'",
  all: "true",
};

const NEEDS_SOMEONE = `waiting_on = 'us' and ownership <> 'claimed'
  or waiting_on <> 'snoozed' and ${AWAITS_REPLY} or ${HAS_FAILED_REPLY}`;

const STATUSES = { open: IS_OPEN, resolved: "t.status = 'resolved'", any: "true" };

/** The order of `byNeed`, with resolved tickets last. */
const BY_NEED = `t.status = 'resolved', not coalesce(waiting_on = 'us' or ${FIRST_DEADLINE} < now(), false),
  case when ${IS_OPEN} then coalesce(respond_by, ${RUNNING_RESOLVE_BY}) end, t.created_at, t.id`;

const SORTS = {
  pressing: BY_NEED,
  newest: "t.created_at desc, t.id desc",
  oldest: "t.created_at, t.id",
  updated: "t.updated_at desc, t.id desc",
  priority: `t.status = 'resolved', case priority when 'high' then 0 when 'medium' then 1 else 2 end, ${BY_NEED}`,
};

export interface ViewQuery {
  view: keyof typeof VIEWS | "mine";
  status: keyof typeof STATUSES;
  sort: keyof typeof SORTS;
  page: number;
  account?: number | undefined;
  tag?: string | undefined;
  priority?: Priority | undefined;
  /** Null for the tickets that nobody has. */
  assignee?: string | null | undefined;
}

export interface TicketSummary {
  id: number;
  version: string;
  issueStart: string;
  /** Whoever raised it, if that is known. */
  asker: Address | null;
  account: { id: number; name: string; tier: string } | null;
  priority: Priority;
  owner: Owner | null;
  isClaimed: boolean;
  isEscalated: boolean;
  isResolved: boolean;
  waitingOn: WaitingOn;
  snoozedUntil: Date | null;
  dueAt: Date | null;
  isDueToRespond: boolean | null;
  tags: string[];
  awaitsReply: boolean;
  unanswered: { text: string; at: string } | null;
  hasFailedReply: boolean;
  openedAt: Date;
  updatedAt: Date;
}

/** In the order of the ids. */
export async function summariesOf(sql: Sql, ids: number[]): Promise<TicketSummary[]> {
  const { rows } = await sql.query<TicketSummary>(
    `select t.id, ${VERSION} as version, left(issue, ${ISSUE_START}) as "issueStart", priority, tags,
       coalesce((select person ->> 'id' from ticket_participants p where ticket_id = t.id
                 order by person ->> 'id' is distinct from requester, p.id limit 1), requester) as asker,
       (select json_build_object('id', id, 'name', name, 'tier', tier) from customer_summaries where id = t.customer_id) as account,
       case when assignee is not null then json_build_object('id', assignee, 'name', coalesce(assignee_name, assignee)) end as owner,
       ownership = 'claimed' as "isClaimed", escalation_id is not null as "isEscalated", not ${IS_OPEN} as "isResolved",
       waiting_on as "waitingOn", snoozed_until as "snoozedUntil",
       ${FIRST_DEADLINE} as "dueAt", ${FIRST_DEADLINE} = respond_by as "isDueToRespond",
       ${IS_OPEN} and ${AWAITS_REPLY} as "awaitsReply", ${HAS_FAILED_REPLY} as "hasFailedReply",
       case when ${IS_OPEN} then ${UNANSWERED} end as unanswered,
       t.created_at as "openedAt", t.updated_at as "updatedAt"
     from tickets t where t.id = any($1) order by array_position($1, t.id)`,
    [ids],
  );
  return rows;
}

function conditionsOf(query: ViewQuery, me: Address): Conditions {
  const { view, status, account, tag, priority, assignee } = query;
  const where = new Conditions();
  if (view === "mine") where.add("assignee = ?", me);
  else where.always(VIEWS[view]);
  return where
    .always(view === "all" ? STATUSES[status] : IS_OPEN)
    .add("customer_id = ?", account)
    .add("tags <> '{}' and tags @> array[?::text]", tag)
    .add("priority = ?", priority)
    .add("assignee is not distinct from ?", assignee);
}

async function idsWhere(sql: Sql, where: Conditions, rest: string): Promise<number[]> {
  const text = `select t.id from tickets t where ${where} ${rest}`;
  return (await sql.query<{ id: number }>({ text, values: where.values })).rows.map(({ id }) => id);
}

async function countWhere(sql: Sql, where: Conditions): Promise<number> {
  const text = `select count(*)::int from tickets t where ${where}`;
  return (await sql.query<{ count: number }>({ text, values: where.values })).rows[0]?.count ?? 0;
}

export async function pageOfView(
  sql: Sql,
  query: ViewQuery,
  me: Address,
): Promise<{ tickets: TicketSummary[]; total: number; page: number }> {
  const where = conditionsOf(query, me);
  const total = await countWhere(sql, where);
  const page = pageWithin(query.page, total, PAGE_SIZE);
  const ids = await idsWhere(
    sql,
    where,
    `order by ${SORTS[query.sort]} limit ${PAGE_SIZE} offset ${(page - 1) * PAGE_SIZE}`,
  );
  return { tickets: await summariesOf(sql, ids), total, page };
}

export function countViews(
  sql: Sql,
  me: Address,
): Promise<Record<ViewQuery["view"] | "needSomeone", number>> {
  const counts = Object.entries({ mine: "assignee = $1", ...VIEWS, needSomeone: NEEDS_SOMEONE }).map(
    ([name, condition]) => `(count(*) filter (where ${condition}))::int as "${name}"`,
  );
  return one(sql, `select ${counts.join(", ")} from tickets t where ${IS_OPEN}`, [me]);
}

/** The latest other tickets of this one's account or, if it has none, of whoever raised it. */
export async function othersOf(
  sql: Sql,
  { id, account, asker }: TicketSummary,
  count: number,
): Promise<{ tickets: TicketSummary[]; total: number }> {
  const where = new Conditions().add("t.id <> ?", id);
  if (account) where.add("customer_id = ?", account.id);
  else where.add("customer_id is null and requester = ?", asker);
  const ids = await idsWhere(sql, where, `order by ${SORTS.newest} limit ${count}`);
  return { tickets: await summariesOf(sql, ids), total: await countWhere(sql, where) };
}

/** The most used, those on unresolved tickets first, in alphabetical order. */
export async function tagsInUse(sql: Sql): Promise<string[]> {
  const { rows } = await sql.query<{ tag: string }>(
    `select tag from tickets t, unnest(tags) tag where tags <> '{}' group by tag
     order by count(*) filter (where ${IS_OPEN}) desc, count(*) desc, tag limit ${MOST_TAGS_OFFERED}`,
  );
  return rows.map(({ tag }) => tag).sort();
}

/** What these people were called when they last raised a ticket. The first release kept an address in place of a name. */
export async function namesOfAskers(sql: Sql, people: Address[]): Promise<Map<Address, string>> {
  const { rows } = await sql.query<{ id: Address; name: string }>(
    `select wanted as id, name from unnest($1::text[]) wanted, lateral (
       select person ->> 'name' as name from ticket_participants
       where person ->> 'id' = wanted and person ->> 'name' <> wanted and not person ? 'isUnnamed' order by id desc limit 1) latest`,
    [people],
  );
  return new Map(rows.map(({ id, name }) => [id, name]));
}
