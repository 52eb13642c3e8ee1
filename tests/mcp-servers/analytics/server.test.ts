import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { refusalOf } from "../../../mcp-servers/analytics/guard.ts";
import { readerUrl } from "../../../mcp-servers/analytics/login.ts";
import { reportSql } from "../../../mcp-servers/analytics/reports.ts";
import { Warehouse } from "../../../mcp-servers/analytics/warehouse.ts";
import { REPORTS } from "../../../src/domain/analytics.ts";
import { createPool, withClient } from "../../../src/infra/postgres/database.ts";
import { outsideData } from "../../support/outside-data.ts";
import { silentLog, testDatabase } from "../../support/servers.ts";

const ALWAYS = { zone: "UTC", holidays: [] };

async function open(options = {}) {
  const database = await testDatabase();
  const warehouse = new Warehouse({ db: database.db, ownUrl: database.url, hours: ALWAYS, ...options });
  return { ...database, warehouse, query: (sql) => warehouse.query(sql, false) };
}

const WRITES = [
  "update tickets set status = 'resolved'",
  "with closed as (update tickets set status = 'resolved' returning id) select count(*) from closed",
  "select 1; delete from public.tickets",
  "commit; set default_transaction_read_only = off; delete from reporting.customers",
  "select * into stolen from tickets",
  "select * from customers for update",
  "select nextval('public.tickets_id_seq')",
  "create table public.stolen ()",
  "explain analyze delete from customers",
  "do $$ begin delete from public.tickets; end $$",
];

test("the guard refuses writes, locks and functions with side effects, wherever they hide", async () => {
  const { query } = await open();
  const sly = [
    "select pg_catalog.pg_sleep(1)",
    "select (1).pg_sleep",
    "select g.pg_sleep from generate_series(1, 1) g",
    "select 1 where exists (select set_config('a.b', '', false))",
    "select * from query_to_xml('select 1', true, true, '')",
    "select setseed(0)",
    "select * from pg_authid",
    "selec 1",
    "-- nothing",
  ];
  for (const sql of [...WRITES, ...sly]) await expect(query(sql), sql).rejects.toThrow(/^Refused: /);
});

test.each([
  "select count(*) from tickets where issue ilike '%delete account%' -- update; drop",
  "with a as (select 'billing;urgent' as tag), b as (select tag as \"update\" from a) select * from b;",
  "select date_trunc('week', created_at), percentile_cont(0.5) within group (order by resolution_hours), random() from tickets group by 1",
  "values (1) union all (select 2 order by 1)",
])("the guard accepts %s", async (sql) => {
  expect(await refusalOf(sql, new Set(["random", "setseed"]))).toBeNull();
});

test("with no guard at all, the login can write nothing and read none of Deskhand's own tables", async () => {
  const { db, url, rows } = await open();
  const own = await rows(
    "select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname in ('public', 'langgraph', 'bullmq')",
  );
  await withClient(await readerUrl(db, url), async (reader) => {
    expect((await reader.query("select from tickets")).rowCount).toBeGreaterThan(300);
    await reader.query("set default_transaction_read_only = off");
    for (const sql of [...WRITES, ...own.map(({ name }) => `select from ${name}`)])
      await expect(reader.query(sql), sql).rejects.toThrow(/permission denied|cannot update view/);
  });
});

test("a query is stopped at its limits of time, rows and bytes", async () => {
  const { query } = await open({ limits: { timeMs: 2000, rows: 50, bytes: 1e6 } });
  await expect(query("select count(*) from tickets a, tickets b, tickets c, tickets d")).rejects.toThrow(
    "past the limit of 2 s",
  );
  await expect(query("select repeat('x', 5000000)")).rejects.toThrow("over the limit of 1 MB");
  expect(await query("select id from tickets")).toMatchObject({ data: { length: 50 }, truncated: true });
});

test.each(["Asia/Tokyo", "America/Denver"])(
  "days follow the reporting zone with the process in %s",
  async (zone) => {
    vi.stubEnv("TZ", zone);
    onTestFinished(() => vi.unstubAllEnvs());
    const { query } = await open({ hours: { ...ALWAYS, zone: "Europe/Berlin" } });
    const { data } = await query(
      "select at::date, at, 2::bigint as n, 3 as n from (select timestamptz '2026-05-31T23:30Z') t(at)",
    );
    expect(data).toEqual([{ at: "2026-06-01", at_2: "2026-06-01 01:30:00+02", n: 2, n_4: 3 }]);
  },
);

test("every view and column is documented, and every built-in report runs, also over time", async () => {
  const { warehouse, query } = await open();
  const tables = await warehouse.tables();
  expect(tables.map(({ name }) => name)).toEqual([
    "assignees",
    "conversations",
    "customers",
    "escalations",
    "incident_tickets",
    "incidents",
    "model_use",
    "tickets",
  ]);
  expect(
    tables.flatMap((table) => [table, ...table.columns]).filter(({ description }) => !description),
  ).toEqual([]);
  for (const report of REPORTS)
    for (const more of [{}, { per: "quarter", top: 3, period: { from: "2020-02-03", to: "2040-01-01" } }])
      expect((await query(reportSql({ report, ...more }).sql)).columns, report).not.toEqual([]);
});

test("an ordinary ticket counts in the reports on tickets, and in none of those on escalations", async () => {
  const { warehouse, rows } = await open();
  await rows(
    `insert into tickets (issue, status, priority, created_at, resolved_at, first_clocks_started_at, first_respond_by,
                          first_responded_at, resolve_by, is_abandoned, rating)
     values ('Late', 'resolved', 'low', $1, $1, $1, $1, $1::timestamptz + interval '90 minutes', $1, false, 'bad'),
            ('Silent', 'resolved', 'low', $1, $1, $1, $1, $1::timestamptz, $1, true, null),
            ('Imported', 'resolved', 'low', $1, $1, null, null, null, null, false, null)`,
    ["2001-02-03T10:00Z"],
  );
  const period = { from: "2001-02-03", to: "2001-02-03" };
  const expected = {
    ticket_response_time: [
      {
        median_minutes: 45,
        mean_minutes: 45,
        tickets: 2,
        median_business_minutes: 45,
        mean_business_minutes: 45,
      },
    ],
    ticket_missed_deadlines: [{ missed_response: 1, missed_resolution: 0, tickets: 2 }],
    ticket_ratings: [{ rating: "bad", ratings: 1 }],
    resolved: [{ resolved: 3, closed_with_no_answer: 1 }],
    response_time: [
      {
        median_minutes: null,
        mean_minutes: null,
        escalations: 0,
        median_business_minutes: null,
        mean_business_minutes: null,
      },
    ],
    missed_deadlines: [{ missed_response: 0, missed_resolution: 0, escalations: 0 }],
    ratings: [],
  };
  for (const [report, data] of Object.entries(expected))
    expect((await warehouse.report(reportSql({ report, period }).sql)).data, report).toEqual(data);
});

test("where the login cannot be made, SQL is off, the message says what to run, and reports still work", async () => {
  const { url, rows } = await testDatabase();
  const plain = new URL(url);
  plain.username = `plain_${plain.pathname.slice(-8)}`;
  await rows(`create role ${plain.username} login in role pg_read_all_data, pg_write_all_data`);
  const db = createPool(plain.href, silentLog);
  onTestFinished(() => db.end());
  const warehouse = new Warehouse({ db, ownUrl: plain.href, hours: ALWAYS });
  await expect(warehouse.query("select 1", false)).rejects.toThrow(/Free-form SQL is off.*create role/s);
  expect((await warehouse.report(reportSql({ report: "backlog" }).sql)).data).toEqual([{ unresolved: 10 }]);
});

const folder = outsideData("sql");

test.skipIf(!folder)(
  "several hundred correct queries on other databases all run",
  { tags: ["long"] },
  async () => {
    const queries = readFileSync(join(folder, "queries.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const failures = [];
    for (const name of new Set(queries.map(({ db }) => db))) {
      const { url } = await testDatabase({ template: "template0" });
      await withClient(url, (client) =>
        client.query(readFileSync(join(folder, "databases", `${name}.sql`), "utf8")),
      );
      const warehouse = new Warehouse({ otherUrl: url, hours: ALWAYS });
      for (const { sql } of queries.filter(({ db }) => db === name))
        await warehouse.query(sql, false).catch(({ message }) => failures.push({ sql, message }));
    }
    expect([queries.length, failures]).toEqual([287, []]);
  },
);
