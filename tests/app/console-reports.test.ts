import { parse } from "csv-parse/sync";
import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { REPORT_GROUPS } from "../../adapters/web/operations-types.ts";
import { chartsOfReport } from "../../graphs/analytics/built-in/charts.ts";
import { runReport } from "../../graphs/analytics/built-in/report.ts";
import { readChoice } from "../../src/http/console/operations/report-choice.ts";
import { shown } from "../support/fake-slack.ts";
import { addMarchTickets, MARCH } from "../support/missed-deadlines.ts";
import { slackWorld } from "../support/world.ts";

// It is still 30 March in UTC.
const NOW = DateTime.fromISO("2026-03-31T01:00", { zone: "Asia/Tokyo" });
const choice = (query) => readChoice(Object.fromEntries(new URLSearchParams(query)), NOW);

test.each([
  ["", "2026-03-02", "2026-03-31", "day"],
  ["period=today", "2026-03-31", "2026-03-31", "period"],
  ["period=7-days&per=week", "2026-03-25", "2026-03-31", "week"],
  ["period=this-month", "2026-03-01", "2026-03-31", "day"],
  ["period=last-month", "2026-02-01", "2026-02-28", "day"],
  ["period=this-year", "2026-01-01", "2026-03-31", "week"],
  ["period=this-year&per=day", "2026-01-01", "2026-03-31", "day"],
  ["period=this-year&per=day&by=tag", "2026-01-01", "2026-03-31", "week"],
  ["from=2024-02-29&to=2030-01-01", "2024-02-29", "2026-03-31", "month"],
])("the address “%s” means %s to %s, by %s", (query, from, to, per) => {
  expect(choice(query)).toMatchObject({ period: { from, to, zone: "Asia/Tokyo" }, per });
});

test.each([
  ["period=constructor", "There is no such period"],
  ["from=2026-02-30&to=2026-03-01", "The first day is not a date"],
  ["from=2026-02-01", "both a first and a last day"],
  ["from=2026-02-02&to=2026-02-01", "The first day is after the last day"],
  ["from=2026-04-01&to=2026-04-02", "has not begun"],
  ["from=0001-01-01&to=2026-01-01", "at most 30 years ago"],
  ["per=hour", "There is no such step"],
  ["by=issue", "There is no such grouping"],
])("the address “%s” is refused in plain words", (query, words) => {
  expect(() => choice(query)).toThrow(words);
});

test("chat's chart of missed deadlines has both kinds, in words", async () => {
  const rows = {
    success: true,
    keys: ["status"],
    columns: ["status", "missed_response", "missed_resolution", "tickets"],
    data: [{ status: "in_progress", missed_response: 0, missed_resolution: 2, tickets: 5 }],
  };
  const { charts, result } = await runReport(
    { report: "ticket_missed_deadlines" },
    { call: async () => rows },
  );
  expect(chartsOfReport(charts, result)).toMatchObject([
    {
      labels: ["In progress"],
      series: [
        { name: "First responses missed", values: [0] },
        { name: "Resolutions missed", values: [2] },
      ],
    },
  ]);
});

test("the console's reports agree with chat, are in words, and can be downloaded", async () => {
  const world = await slackWorld({ policy: { hours: { zone: "Europe/Berlin" } } });
  const company = '=SUM(1;2), "Zoë"';
  await addMarchTickets(world, company);
  const get = (path) => fetch(`${world.serviceUrl}/console/api/reports/${path}`);
  const json = async (path) => (await get(path)).json();
  const csv = async (path) => parse(await (await get(path)).text(), { relax_column_count: true });

  expect([await json(`opened/total?${MARCH}`), await json(`deadlines/total?${MARCH}`)]).toEqual([
    { total: 30 },
    { total: 11 },
  ]);
  const inChat = (await world.dm("USTAFF", "missed deadlines by priority in March 2020"))
    .map(shown)
    .join("\n");
  const deadlines = await json(`deadlines?${MARCH}&per=period`);
  expect(deadlines).toMatchObject({
    across: { labels: ["High", "Medium", "Low"] },
    measures: [
      { name: "First responses missed", isDrawn: true, values: [[1, 1, 2]] },
      { name: "Resolutions missed", isDrawn: true, values: [[2, 2, 3]] },
      { name: "Tickets", isDrawn: false, values: [[10, 10, 10]] },
    ],
  });
  for (const row of [/high +1 +2 +10/, /medium +1 +2 +10/, /low +2 +3 +10/]) expect(inChat).toMatch(row);

  expect((await json(`opened?${MARCH}&by=assignee`)).split.labels).toEqual(["Ada"]);
  const byAccount = await json(`deadlines?${MARCH}&per=week&by=account`);
  expect(byAccount.measures[0].values.map((weeks) => weeks.length)).toEqual(Array(6).fill(6));
  expect(byAccount.notes).toContainEqual(expect.stringContaining("only the largest 6"));
  expect(await json(`backlog?${MARCH}&by=platform`)).toMatchObject({
    split: { labels: ["Open", "In progress"] },
    notes: [expect.stringContaining("whatever the period"), "This report cannot be grouped by platform."],
  });

  const file = await get(`resolution/csv?${MARCH}&per=period&by=account`);
  expect(file.headers.get("content-disposition")).toContain(
    "Time to resolution 2020-03-01 to 2020-03-31.csv",
  );
  const text = Buffer.from(await file.arrayBuffer()).toString();
  expect(text).toMatch(/^\uFEFFAccount,Median hours,Mean hours,Tickets,/);
  expect(parse(text, { bom: true })).toContainEqual([`'${company} (1)`, "5", "5", "3", "5", "5"]);
  expect(await csv(`opened/csv?${MARCH}&per=month&by=account`)).toHaveLength(11);

  // More at once than the line of queries holds.
  const { reports } = await json("view");
  const groups = Object.keys(REPORT_GROUPS);
  const answers = await Promise.all(
    reports.map(({ name }, at) =>
      get(`${name}?from=2020-01-01&to=2099-01-01&by=${groups[at % groups.length]}`),
    ),
  );
  expect(answers.map(({ status }) => status)).toEqual(reports.map(() => 200));
  expect((await Promise.all(answers.map((answer) => answer.text()))).join()).not.toMatch(
    /[a-z]_[a-z]|terminal:/,
  );
  expect((await get("nothing")).status).toBe(404);
});
