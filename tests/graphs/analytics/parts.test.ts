import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { readRequest, titleOf } from "../../../graphs/analytics/built-in/request.ts";
import { toChart } from "../../../graphs/analytics/charts/spec.ts";
import { checkFigures } from "../../../graphs/analytics/figures.ts";

const TODAY = DateTime.fromISO("2026-03-18T10:00", { zone: "UTC" });

test.each([
  ["how many tickets last month?", "Tickets opened, 2026-02-01 to 2026-02-28"],
  [
    "daily high priority tickets in the past two weeks",
    "Tickets opened per day (priority high), 2026-03-05 to 2026-03-18",
  ],
  ["how many tickets did we resolve in November", "Tickets resolved, 2025-11-01 to 2025-11-30"],
  ["how many open tickets do we have", "Unresolved tickets, now"],
  ["backlog by status, priority and assignee", "Unresolved tickets by status and priority and assignee, now"],
  [
    "how long do we take to resolve tickets, by tier, in Q4",
    "Time to resolution by tier, 2025-10-01 to 2025-12-31",
  ],
  ["first response time this week", "Time to a first response, 2026-03-16 to 2026-03-18"],
  ["missed deadlines since 2026-01-15", "Deadlines missed, of tickets opened, 2026-01-15 to 2026-03-18"],
  ["how many escalations missed deadlines, all time", "Deadlines missed, of escalations opened, all time"],
  [
    "response time of escalated tickets this week",
    "Time to a first response to escalations, 2026-03-16 to 2026-03-18",
  ],
  ["ratings by reason in 2025", "Ratings of escalations by reason, 2025-01-01 to 2025-12-31"],
  ["top 5 customers of all time", "Customers with the most tickets, all time"],
  ["top customers by open tickets", "Customers with the most tickets (status unresolved), now"],
  ["how many escalations are open?", "Escalations (status unresolved), now"],
  ["backlog per month", "Still unresolved, of tickets opened per month by status, 2025-04-01 to 2026-03-18"],
  ["ratings in 2025", "Ratings, 2025-01-01 to 2025-12-31"],
  ["how many active customers per tier", "Customers by tier (status active), now"],
  ["tickets by organisation in 2025", "Tickets opened by account, 2025-01-01 to 2025-12-31"],
  ["backlog by customer and topic", "Unresolved tickets by account and topic, now"],
  ["which topics have the most tickets ever?", "Tickets opened by topic, all time"],
  ["backlog by customer tier", "Unresolved tickets by tier, now"],
  ["missed deadlines by tag ever", "Deadlines missed, of tickets opened by tag, all time"],
  ["how many open tickets are tagged urgent?", "Unresolved tickets (tag urgent), now"],
  ['ratings for tickets tagged "last march" ever', "Ratings (tag last march), all time"],
  ["backlog with the sso_v2 tag by topic", "Unresolved tickets by topic (tag sso_v2), now"],
  ["response time in business hours by account ever", "Time to a first response by account, all time"],
])("%s", (question, title) => {
  const { request, ignored } = readRequest(question, null, TODAY);
  expect([titleOf(request), ignored]).toEqual([title, []]);
});

test("words that no report can apply are handed back, and a question about none is not guessed at", () => {
  expect(readRequest("how many tickets mention SSO but are not low priority", null, TODAY).ignored).toEqual([
    "mention",
    "sso",
    "but",
    "not",
  ]);
  expect(readRequest("how many customers opened tickets this month?", null, TODAY).ignored).toEqual([
    "how many customers",
  ]);
  expect(
    titleOf(
      readRequest("by priority", readRequest("how many tickets ever", null, TODAY).request, TODAY).request,
    ),
  ).toBe("Tickets opened by priority, all time");
  for (const [question, ignored] of [
    ["how many tickets are not tagged billing", ["not", "tagged", "billing"]],
    ["how many tickets were tagged last month", ["tagged"]],
    ["how many tickets came in business hours", ["business hours"]],
  ]) {
    const read = readRequest(question, null, TODAY);
    expect([read.request.only, read.ignored]).toEqual([{}, ignored]);
  }
  expect(readRequest("revenue by region", null, TODAY)).toBeNull();
});

test.each([
  ["only escalations", "response_time"],
  ["how many escalations?", "escalations"],
  ["only premium customers", "ticket_response_time"],
])("after a report on response times, %j gives %s", (question, report) => {
  const previous = readRequest("response time per week", null, TODAY).request;
  expect(readRequest(question, previous, TODAY)).toMatchObject({ request: { report }, ignored: [] });
});

const ROWS = {
  columns: ["week", "tickets", "share"],
  data: [
    { week: "2026-03-09", tickets: 1204, share: 0.6667 },
    { week: "2026-03-16", tickets: 602, share: 0.3333 },
  ],
  truncated: false,
};

test.each([
  ["The week of 9 March 2026 had 1,204, or 66.7%.", true],
  ["That is 1806 over two weeks.", true],
  ["It had 1,200.", false],
  ["It had 16 tickets.", false],
  ["It fell by 50%.", false],
  ["It peaked on 2026-03-10.", false],
  ["It peaked on March 11.", false],
  ["Seven were urgent.", false],
  ["See https://stats.example/x.", false],
])("the check of %j", (sentence, stays) => {
  expect(checkFigures(sentence, [ROWS], []).text).toBe(stays ? sentence : "");
});

test("the count of rows is no figure once they have been cut", () => {
  expect(checkFigures("There are 2.", [{ ...ROWS, truncated: true }], []).dropped).toBe(1);
});

test("a chart is drawn only from a description that fits the rows", () => {
  const spec = { type: "pie", title: "T", x: "week", y: "tickets", series: null };
  expect(toChart(spec, ROWS).series).toEqual([{ name: "tickets", values: [1204, 602] }]);
  for (const [wrong, rows] of [
    [{ y: "sales" }, ROWS],
    [{ y: "week" }, ROWS],
    [{}, { ...ROWS, data: [] }],
    [{}, { ...ROWS, data: [ROWS.data[0], ROWS.data[0]] }],
  ])
    expect(toChart({ ...spec, ...wrong }, rows)).toBeNull();
  const many = Array.from({ length: 60 }, (_, index) => ({ week: `Name ${index}`, tickets: index }));
  expect(toChart(spec, { ...ROWS, data: many })).toMatchObject({
    type: "bar",
    labels: { length: 50 },
    note: expect.stringContaining("part"),
  });
});
