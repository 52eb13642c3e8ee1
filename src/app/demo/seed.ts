import { listSources } from "../../../mcp-servers/knowledge/store.ts";
import { packagePath } from "../../infra/package-path.ts";
import { type Database, lockKey, maybeOne, type Sql, transaction } from "../../infra/postgres/database.ts";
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

/** Sample tickets are those that nobody asked for. They move by whole days, so that they always end today. */
async function moveSamplesToToday(sql: Sql): Promise<void> {
  await sql.query(
    `update tickets
     set created_at = created_at + gap, updated_at = least(updated_at + gap, now()),
         resolved_at = case when resolved_at is not null then least(resolved_at + gap, now()) end
     from (select date_trunc('day', now() - max(created_at)) as gap from tickets where requester is null) latest
     where requester is null and gap >= interval '1 day'`,
  );
}

export async function seedDemo(db: Database): Promise<void> {
  await transaction(db, async (sql) => {
    await lockKey(sql, "demo data");
    if (await maybeOne(sql, "select from customers limit 1")) await moveSamplesToToday(sql);
    else await insertSamples(sql);
  });
  if ((await listSources(db)).length > 0) return;
  const { syncPages } = await import("../../../mcp-servers/knowledge/sync.ts");
  await syncPages(db, packagePath("examples", "help-centre"), {
    name: DEMO_PAGES,
    internal: false,
    embedder: null,
  });
}
