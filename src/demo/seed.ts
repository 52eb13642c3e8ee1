import { listSources } from "../../mcp-servers/knowledge/store.ts";
import { packagePath } from "../infra/package-path.ts";
import { type Database, lockKey, maybeOne, type Sql, transaction } from "../infra/postgres/database.ts";
import { sampleCustomers, sampleTickets } from "./sample-data.ts";

export const DEMO_PAGES = "the demo's help centre";

async function insertSamples(sql: Sql): Promise<void> {
  const now = Date.now();
  await sql.query(
    `insert into customers (id, name, email, phone, company, tier, status, created_at, updated_at)
     select id, name, email, phone, company, tier, status, created_at, created_at
     from json_populate_recordset(null::customers, $1)`,
    [JSON.stringify(sampleCustomers(now))],
  );
  await sql.query(
    `insert into tickets (id, customer_id, issue, status, priority, assignee, created_at, updated_at, resolved_at)
     select id, customer_id, issue, status, priority, assignee, created_at, coalesce(resolved_at, created_at), resolved_at
     from json_populate_recordset(null::tickets, $1)`,
    [JSON.stringify(sampleTickets(now))],
  );
  for (const table of ["customers", "tickets"]) {
    await sql.query(`select setval(pg_get_serial_sequence('${table}', 'id'), max(id)) from ${table}`);
  }
}

/** Each high-priority sample that is resolved was once with a lead, so that the desk's reports have something to show. */
async function insertSampleEscalations(sql: Sql): Promise<void> {
  await sql.query(
    `insert into escalations (status, conversation_ids, asker, ticket_id, customer_id, reason, request, priority, leads, owner,
                              opened_at, respond_by, resolve_by, responded_at, closed_at, rating)
     select 'resolved', '{}', json_build_object('id', 'sample:' || c.id, 'name', name, 'role', 'customer', 'customerId', c.id),
            t.id, c.id, 'urgent', issue, priority, '{}', json_build_object('id', 'sample:' || assignee, 'name', assignee, 'role', 'lead'),
            t.created_at, t.created_at + interval '1 hour', t.created_at + interval '8 hours',
            t.created_at + (resolved_at - t.created_at) / 10, resolved_at,
            case when t.id % 2 = 0 then null when resolved_at > t.created_at + interval '10 hours' then 'bad' else 'good' end
     from tickets t join customers c on c.id = customer_id where priority = 'high' and t.status = 'resolved' order by t.id`,
  );
}

/** Sample tickets are those that nobody asked for. They move by whole days, so that they always end today. */
async function moveSamplesToToday(sql: Sql): Promise<void> {
  await sql.query(
    `with latest as (select date_trunc('day', now() - max(created_at)) as gap from tickets where requester is null),
     moved as (
       update escalations set opened_at = opened_at + gap, respond_by = respond_by + gap, resolve_by = resolve_by + gap,
         responded_at = responded_at + gap, closed_at = closed_at + gap
       from latest where asker ->> 'id' like 'sample:%' and status = 'resolved' and gap >= interval '1 day'
     )
     update tickets set created_at = created_at + gap, updated_at = least(updated_at + gap, now()),
       resolved_at = case when resolved_at is not null then least(resolved_at + gap, now()) end
     from latest where requester is null and gap >= interval '1 day'`,
  );
}

export async function seedDemo(db: Database): Promise<void> {
  await transaction(db, async (sql) => {
    await lockKey(sql, "demo data");
    if (await maybeOne(sql, "select from customers limit 1")) return moveSamplesToToday(sql);
    await insertSamples(sql);
    await insertSampleEscalations(sql);
  });
  if ((await listSources(db)).length > 0) return;
  const { syncPages } = await import("../../mcp-servers/knowledge/sync.ts");
  await syncPages(db, packagePath("examples", "help-centre"), {
    name: DEMO_PAGES,
    internal: false,
    embedder: null,
  });
}
