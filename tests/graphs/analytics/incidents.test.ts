import { parse } from "csv-parse/sync";
import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { readRequest, titleOf } from "../../../graphs/analytics/built-in/request.ts";
import { openIncidentWorld } from "../../incidents/desk.ts";
import { shown } from "../../support/fake-slack.ts";
import { terminalWorld } from "../../support/world.ts";

const TODAY = DateTime.fromISO("2026-03-18T10:00", { zone: "UTC" });
const [FEBRUARY, THIS_YEAR] = ["2026-02-01 to 2026-02-28", "2026-01-01 to 2026-03-18"];

test.each([
  ["how many incidents did we have last month?", `Incidents opened, ${FEBRUARY}`],
  ["how many incidents did we open last month?", `Incidents opened, ${FEBRUARY}`],
  ["incidents per week this quarter", `Incidents opened per week, ${THIS_YEAR}`],
  ["how long did our outages last this year?", `Incidents opened, ${THIS_YEAR}`],
  ["how long were incidents open last month", `Incidents opened, ${FEBRUARY}`],
  ["median time to resolve incidents this year", `Incidents opened, ${THIS_YEAR}`],
  ["time to first update for incidents ever", "Incidents opened, all time"],
  ["incidents by status this year", `Incidents opened by status, ${THIS_YEAR}`],
  ["how many incidents are open?", "Incidents opened (status unresolved), now"],
  ["how many resolved incidents ever", "Incidents opened (status resolved), all time"],
  ["which outages did we have last month?", `Incidents opened by incident, ${FEBRUARY}`],
  ["tickets per incident this year", `Incidents opened by incident, ${THIS_YEAR}`],
  ["how many customers were affected by incidents last month", `Incidents opened, ${FEBRUARY}`],
])("%s", (question, title) => {
  const { request, ignored } = readRequest(question, null, TODAY);
  expect([titleOf(request), ignored]).toEqual([title, []]);
});

test.each([
  ["how many tickets about the outage", "volume"],
  ["how many incident tickets last month", "volume"],
  ["how many tickets are tagged incident", "volume"],
  ["how many open tickets are linked to incidents", "backlog"],
  ["resolution time of tickets in incidents", "resolution_time"],
  ["response time during the outage", "ticket_response_time"],
  ["how many outages were escalated", "escalations"],
])("%j is still the report %s", (question, report) => {
  expect(readRequest(question, null, TODAY).request.report).toBe(report);
});

test("a follow-up keeps the period, and no grouping or filter of the other kind of report", () => {
  let previous = null;
  for (const [question, title] of [
    ["how many high priority tickets by topic last month", "Tickets opened by topic (priority high)"],
    ["and incidents?", "Incidents opened"],
    ["one by one", "Incidents opened by incident"],
    ["per week", "Incidents opened per week"],
    ["only open ones", "Incidents opened per week (status unresolved)"],
    ["and tickets?", "Tickets opened per week"],
  ]) {
    previous = readRequest(question, previous, TODAY).request;
    expect(titleOf(previous)).toBe(`${title}, ${FEBRUARY}`);
  }
});

test("a lead's questions and the console give the same figures", async () => {
  const world = await openIncidentWorld({ accounts: 3 });
  await world.confirm("incident resolve 1: All is well again.");
  await world.rows(
    `update incidents set title = '=Site down', opened_at = '2020-03-03T10:00Z', resolved_at = '2020-03-03T11:30Z';
     update broadcasts set sent_at = '2020-03-03T10:20Z';
     insert into incidents (title, opened_by, opened_at) values ('Slow', 'slack:ULEAD', '2020-03-18T10:00Z')`,
  );
  const ask = async (text) => (await world.dm("ULEAD", text)).map(shown).join("\n");
  expect(await ask("how many incidents did we have in March 2020?")).toMatch(/\b2 +3 +3 +90 +90 +20 +20/);
  expect(await ask("how long did our outages last in 2020?")).toMatch(/\b2 +3 +3 +90 +90 +20 +20/);
  expect(await ask("incidents per week in March 2020")).toMatch(
    /2020-03-02 +1 +3 +3 +90.*2020-03-09 +0 +0 +0.*2020-03-16 +1 +0 +0.*chart-1\.png/s,
  );
  expect(await ask("which incidents did we have in 2020?")).toMatch(
    /Site down \(1\) +3 +3 +resolved +2020-03-03 +90 +20.*Slow \(2\) +0 +0 +open/s,
  );

  const get = (path, more = "") =>
    fetch(`${world.serviceUrl}/console/api/reports/${path}?from=2020-03-01&to=2020-03-31${more}`);
  const figures = async (...address) => {
    const { across, measures } = await (await get(...address)).json();
    return [across.labels, ...measures.slice(0, 4).map(({ values }) => values[0])];
  };
  expect(await figures("incidents", "&per=period")).toEqual([
    ["Open", "Resolved"],
    [1, 1],
    [0, 3],
    [0, 3],
    [null, 90],
  ]);
  expect(await figures("largest-incidents")).toEqual([
    ["=Site down (1)", "Slow (2)"],
    [3, 0],
    [3, 0],
  ]);
  const csv = async (...address) => parse(await (await get(...address)).text(), { bom: true });
  expect((await csv("incidents/csv", "&per=month")).slice(1)).toEqual([
    ["2020-03-01", "2", "3", "3", "90", "90", "20", "20"],
  ]);
  expect(await csv("largest-incidents/csv")).toEqual([
    ["Incident", "Tickets", "Accounts", "Status", "Opened", "Duration minutes", "First update minutes"],
    ["'=Site down (1)", "3", "3", "resolved", "2020-03-03", "90", "20"],
    ["Slow (2)", "0", "0", "open", "2020-03-18", expect.any(String), ""],
  ]);
});

test("a model is told of the views and their columns", async () => {
  const world = await terminalWorld({ withModel: true });
  const question = "How many incidents did we have last month?";
  world.model.script(
    ...[
      { verdict: "answer", say: null, question, kind: "count", steps: ["Count"] },
      { queries: [{ title: "Incidents", sql: "select count(*) as n from incidents" }] },
      { finding: "There were 0.", charts: [], sources: [] },
    ].map((value) => ({ routing: JSON.stringify(value) })),
  );
  expect((await world.ask("staff", question)).text).toContain("There were 0.");
  const [plan, sql] = world.model.requests.map(({ messages }) => messages.at(-1).content);
  expect(plan).toContain("incidents: Outages");
  expect(sql).toMatch(/first_update_minutes numeric -- Clock minutes/);
  expect(sql).toContain("incident_id integer -- Joins incidents.id");
});
