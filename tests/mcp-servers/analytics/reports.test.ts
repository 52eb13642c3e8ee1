import { expect, test } from "vitest";
import { storeBusinessHours } from "../../../mcp-servers/analytics/business-hours.ts";
import { reportSql } from "../../../mcp-servers/analytics/reports.ts";
import { Warehouse } from "../../../mcp-servers/analytics/warehouse.ts";
import { REPORTS } from "../../../src/domain/analytics.ts";
import { HOUR_MS, MINUTE_MS } from "../../../src/infra/time.ts";
import { businessTimeBetween } from "../../../src/tickets/hours.ts";
import { testDatabase } from "../../support/servers.ts";
import { terminalWorld } from "../../support/world.ts";

const span = (from, to) => ({ from: from * 60, to: to * 60 });
const OFFICE = {
  zone: "Europe/Berlin",
  week: { mon: [span(9, 12), span(13, 17)], tue: [span(9, 17)], fri: [span(9, 17)] },
  holidays: ["2001-02-05", "2026-03-30"],
};

test("SQL counts business time as the deadlines do, also over holidays and changes of the clocks", async () => {
  const { db, rows } = await testDatabase();
  const pairs = ["2026-03-05", "2026-03-26", "2026-10-23"].flatMap((day) =>
    Array.from({ length: 20 }, (_, step) => {
      const from = Date.parse(day) + step * 5.25 * HOUR_MS;
      return [new Date(from), new Date(from + ((step * 7) % 20) ** 2 * HOUR_MS)];
    }),
  );
  for (const hours of [
    OFFICE,
    { zone: "America/New_York", week: { sat: [span(22, 24)], sun: [span(0, 6)] }, holidays: [] },
    { zone: "Europe/London", holidays: ["2026-10-26"] },
    { zone: "UTC", holidays: [] },
  ]) {
    await storeBusinessHours(db, hours);
    const counted = await rows(
      "select reporting.business_minutes(a, b)::float as minutes from unnest($1::timestamptz[], $2::timestamptz[]) t(a, b)",
      [pairs.map(([from]) => from), pairs.map(([, to]) => to)],
    );
    expect(counted.map(({ minutes }) => minutes)).toEqual(
      pairs.map(([from, to]) => businessTimeBetween(hours, from, to) / MINUTE_MS),
    );
  }
});

/** Opened on a Friday at 16:00 in Berlin. All but the imported one were escalated, and answered late on Tuesday at 10:00. */
async function addTickets(rows) {
  await rows(
    "insert into customers (id, name, company) values (901, 'Ann', 'Acme'), (902, 'Ann', 'Acme'), (903, 'Bo', '')",
  );
  await rows(
    `insert into tickets (id, customer_id, topic, tags, merged_into, is_dismissed, issue, status, created_at, resolved_at)
     select *, 'Help', 'resolved', '2001-02-02T15:00Z', '2001-02-06T10:00Z' from (values
       (901, 901, 'billing_dispute.double_charge', '{billing,vip}'::text[], null::int, false),
       (902, 902, 'report_problem.access', '{billing}', null, false),
       (903, 901, 'billing_dispute.double_charge', '{billing}', 901, false),
       (904, 901, 'question.general', '{billing}', null, true),
       (905, 903, null, '{}', null, false)) given`,
  );
  await rows(
    `update tickets set first_clocks_started_at = created_at, first_respond_by = created_at, resolve_by = resolved_at,
       first_responded_at = '2001-02-06T09:00Z', rating = 'good' where id between 901 and 904`,
  );
  await rows(
    `insert into escalations (ticket_id, reason, opened_at, respond_by, responded_at, closed_at, ending)
     select id, 'asked', created_at, first_respond_by, first_responded_at, resolved_at, 'resolved'
     from tickets where id between 901 and 904`,
  );
}

test("reports go by account, topic and tag, and leave out what was dismissed or merged", async () => {
  const { db, url, rows } = await testDatabase();
  await addTickets(rows);
  const warehouse = new Warehouse({ db, ownUrl: url, hours: OFFICE });
  const period = { from: "2001-02-01", to: "2001-02-28" };
  // Through the read-only login, as when the SQL that is shown is run by hand.
  const run = async (report, more = {}) =>
    (await warehouse.query(reportSql({ report, period, ...more }).sql, false)).data.map((row) =>
      Object.values(row).join(" | "),
    );
  for (const [report, more, expected] of [
    ["volume", { by: ["account"] }, ["Acme (901) | 2", "Acme (902) | 1", "Bo (903) | 1"]],
    ["volume", { by: ["tag"] }, ["billing | 3", "no tag | 1", "vip | 1"]],
    ["volume", { by: ["status"] }, ["resolved | 3", "merged | 1"]],
    [
      "volume",
      { by: ["topic"], only: { tag: "Billing" } },
      ["Billing: double charge | 2", "Problem: signing in | 1"],
    ],
    ["resolved", {}, ["3 | 0"]],
    ["resolution_time", {}, ["91 | 91 | 3 | 3 | 3"]],
    ["ticket_response_time", {}, ["5400 | 5400 | 2 | 120 | 120"]],
    ["response_time", { only: { tag: "billing" } }, ["5400 | 5400 | 2 | 120 | 120"]],
    ["ticket_missed_deadlines", {}, ["2 | 0 | 2"]],
    ["missed_deadlines", {}, ["2 | 0 | 2"]],
    ["customers_with_missed_deadlines", { by: ["account"] }, ["Acme (901) | 1 | 1", "Acme (902) | 1 | 1"]],
    ["top_customers", { top: 1 }, ["Ann (901) | 2"]],
    ["ticket_ratings", {}, ["good | 3"]],
    ["escalations", {}, ["3"]],
  ])
    expect(await run(report, more), report).toEqual(expected);

  const everyWay = { period, per: "month", top: 3, by: ["account", "topic", "tag"], only: { tag: "vip" } };
  for (const report of REPORTS.filter(
    (one) => !["outcomes", "customers", "model_use", "incidents"].includes(one),
  ))
    expect(
      (await db.query(reportSql({ report, ...everyWay }).sql)).fields.map(({ name }) => name),
      report,
    ).toEqual(expect.arrayContaining(everyWay.by));
  expect(() => reportSql({ report: "volume", only: { tag: "it's" } })).toThrow("A tag is up to 40");
});

test("staff ask for them in words, and a dismissed ticket does not make its conversation resolved", async () => {
  const week = { mon: "09:00-17:00", tue: "09:00-17:00", fri: "09:00-17:00" };
  const world = await terminalWorld({ policy: { hours: { ...OFFICE, week } } });
  await addTickets(world.rows);
  const { text } = await world.ask(
    "staff",
    "average response time by company for tickets tagged vip in 2001",
  );
  expect(text).toMatch(/by account \(tag vip\).*Acme \(901\) +5400 +5400 +1 +120 +120/s);

  await world.ask(6, "I want to talk to a person");
  const outcomes = () => world.rows("select outcome from reporting.conversations");
  expect(await outcomes()).toEqual([{ outcome: "waiting for staff" }]);
  await world.rows("update tickets set is_dismissed = true, status = 'resolved' where requester is not null");
  expect(await outcomes()).toEqual([{ outcome: "no feedback" }]);
});

test("a person is one row however tickets name them, and namesakes stay apart", async () => {
  const { rows } = await testDatabase();
  await rows(
    `truncate tickets cascade;
     insert into colleagues (address, name, email) values ('slack:U1', 'Mei Lin', 'mei@desk.example'),
       ('teams:m', 'Mei Lin', null), ('slack:U2', 'Sam', null), ('slack:U3', 'Sam', null);
     insert into tickets (issue, status, created_at, resolved_at, assignee, assignee_name)
     select 'Help', 'resolved', now(), now() + hours * interval '1 hour', assignee, name from (values
       (1, 'slack:U1', 'Mei'), (2, 'teams:m', null), (3, 'mei lin', null), (40, 'MEI@desk.example', null), (50, 'U1', null),
       (6, 'slack:ULEFT', 'Jo'), (8, 'Jo', null), (9, 'slack:U2', 'Sam'), (10, 'slack:U3', 'Sam'), (11, 'Sam', null),
       (12, 'Zed', null), (13, null, null)) given (hours, assignee, name)`,
  );
  const found = await rows(reportSql({ report: "resolution_time", by: ["assignee"], names: true }).sql);
  expect(Object.fromEntries(found.map((row) => [row.assignee, Number(row.median_hours)]))).toEqual({
    "Mei Lin": 3,
    Jo: 7,
    "Sam (U2)": 9,
    "Sam (U3)": 10,
    Sam: 11,
    Zed: 12,
    none: 13,
  });
  const asStored = await rows(reportSql({ report: "resolution_time", by: ["assignee"] }).sql);
  expect(asStored.map(({ assignee }) => assignee)).toContain("slack:U1");
  for (const report of ["customers_with_missed_deadlines", "escalations"])
    expect(await rows(reportSql({ report, by: ["assignee", "tag"], names: true }).sql)).toEqual([]);
});
