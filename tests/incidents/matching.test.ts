import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { seededRandom } from "../../src/domain/random.ts";
import { incidentOf, mayBeWidespread, reportsLike, titleFor } from "../../src/incidents/matching/matching.ts";
import { outsideData } from "../support/outside-data.ts";
import { shuffled } from "../support/shuffled.ts";
import { report } from "./report.ts";

function incident(title, reports = [], updates = []) {
  return { title, updates, reports };
}

function without(items, one) {
  return items.filter((other) => other !== one);
}

/** Whether any of these would be the third of its kind. */
function proposes(reports) {
  return reports.some((one, at) => reportsLike(one, reports.slice(0, at)).length >= 2);
}

/** Run with SHOW_FIGURES=1 to see the counts. */
function shareOf(name, outcomes) {
  const count = outcomes.filter(Boolean).length;
  if (process.env.SHOW_FIGURES) process.stderr.write(`${name}: ${count} of ${outcomes.length}\n`);
  return count / outcomes.length;
}

test.each([
  ["API outage", "is it just us or are you down?", true],
  ["API outage", "are you having an outage?", true],
  ["API outage", "It's working again", false],
  ["API outage", "What caused the outage last week?", false],
  ["API outage", "Exports hang", false],
  ["Site returning 502s", "I get a 502 on the export page", true],
  ["Site returning 502s", "I can't export invoice 502", false],
  ["EU logins failing", "any news on the login problems?", true],
  ["EU logins failing", "are you having an outage?", true],
  ["EU logins failing", "Our US team can't log in", false],
  ["EU logins failing", "I forgot my password and can't log in", false],
  ["CSV export is down", "The site is fine, but exports never finish", true],
  ["CSV export is down", "everything is down", false],
  ["CSV export is down", "PDF upload is down", false],
  ["CSV export is down", "PDF export is down", false],
  ["Sync errors (E4012)", "The ledger page shows E4012", true],
  ["Sync errors (E4012)", "Sync fails with E7731", false],
  ["Customers charged twice", "I was charged twice this month", false],
  ["API outage", "", false],
  ["", "Exports hang", false],
])("under %j, %j is of the incident: %s", (title, text, isOfIt) => {
  expect(incidentOf(report(text), [incident(title)]) !== null).toBe(isOfIt);
});

test("a message goes to the one incident that it fits, and to none if it fits two", () => {
  const open = ["CSV export is down", "PDF export is down", "Service outage"].map((title) => incident(title));
  const titleFor = (text) => incidentOf(report(text), open)?.title;
  expect(titleFor("The PDF export hangs")).toBe("PDF export is down");
  expect(titleFor("Is there an outage?")).toBe("Service outage");
  expect(titleFor("Exports hang")).toBeUndefined();
});

test("tickets and updates tell what a title does not", () => {
  const tickets = ["The site is down", "Nothing loads for any of us"].map(report);
  expect(incidentOf(report("Are you down?"), [incident("Database failover", tickets)])).not.toBeNull();
  const updated = incident("Database failover", [], ["You may see error DB-17."]);
  expect(incidentOf(report("I keep getting error DB-17"), [updated])).not.toBeNull();
});

test("a stray ticket does not widen a narrow incident", () => {
  const tickets = ["The site is down", "Is there an outage?"].map(report);
  expect(incidentOf(report("everything is down"), [incident("CSV export is down", tickets)])).toBeNull();
});

test("double charges may be one problem, and other disputes are not", () => {
  const twice = [
    "I was charged twice",
    "You billed my card two times",
    "There's a duplicate charge on my card",
  ];
  expect(proposes(twice.map(report))).toBe(true);
  expect(mayBeWidespread(report("I want a refund for last month"))).toBe(false);
});

describe.each([
  { file: "reports.yaml", found: 0.9, lookAlikes: 0.03, mixed: 0.005 },
  { file: "reports-more.yaml", found: 0.8, lookAlikes: 0.04, mixed: 0.035 },
  { file: "reports-held-out.yaml", found: 0.77, lookAlikes: 0.1, mixed: 0.05 },
])("the model-written messages of $file", ({ file, ...limits }) => {
  const written = parse(readFileSync(new URL(file, import.meta.url), "utf8"));
  const days = written.ordinary_days.map(({ messages }) => messages.map(report));
  const cases = written.incidents.map(({ kind, titles, reports, questions, others }) => ({
    kind,
    titles,
    reports: reports.map(report),
    questions: questions.map(report),
    others: others.map(report),
  }));
  const share = (name, outcomesOf) => shareOf(`${file}, ${name}`, cases.flatMap(outcomesOf));
  const fitsTitle = (one, title) => incidentOf(one, [incident(title)]) !== null;
  const fitsTickets = (one, { titles, reports }) =>
    incidentOf(one, [incident(titles[0], without(reports, one).slice(0, 5))]) !== null;
  const fitsAnyhow = (one, known) =>
    fitsTickets(one, known) || known.titles.some((title) => fitsTitle(one, title));
  const isGrouped = (one, { reports }) => reportsLike(one, without(reports, one)).length >= 2;

  test.each([
    ["grouped", (known) => known.reports.map((one) => isGrouped(one, known))],
    [
      "outagesGrouped",
      (known) => (known.kind === "outage" ? known.reports.map((one) => isGrouped(one, known)) : []),
    ],
    [
      "byTitle",
      ({ titles, reports }) => titles.flatMap((title) => reports.map((one) => fitsTitle(one, title))),
    ],
    ["byTickets", (known) => known.reports.map((one) => fitsTickets(one, known))],
    ["asked", (known) => known.questions.map((one) => fitsTickets(one, known))],
  ])("most of an incident's messages are found: %s", (name, outcomesOf) => {
    expect(share(name, outcomesOf)).toBeGreaterThanOrEqual(limits.found);
  });

  test("nearly every incident is proposed, and no ordinary day proposes one", () => {
    expect(share("proposed", ({ reports }) => proposes(reports))).toBeGreaterThanOrEqual(0.85);
    expect(shareOf(`${file}, ordinary days`, days.map(proposes))).toBe(0);
  });

  test("few look-alikes match", () => {
    const matched = share("look-alikes", (known) => known.others.map((one) => fitsAnyhow(one, known)));
    expect(matched).toBeLessThanOrEqual(limits.lookAlikes);
  });

  test("other incidents' reports and everyday messages stay apart", () => {
    const othersOf = (known) => cases.flatMap(({ kind, reports }) => (kind === known.kind ? [] : reports));
    const told = share("told of another", (known) => othersOf(known).map((one) => fitsAnyhow(one, known)));
    const mixed = share("grouped with another", (known) =>
      othersOf(known).map((one) => isGrouped(one, known)),
    );
    const everyday = share("everyday", (known) => days.flat().map((one) => fitsAnyhow(one, known)));
    expect(Math.max(told, everyday)).toBeLessThanOrEqual(0.01);
    expect(mixed).toBeLessThanOrEqual(limits.mixed);
  });
});

const NARROW_TITLES = [
  "EU logins failing",
  "CSV export is down",
  "Webhook delays",
  "Emails not being sent",
  "Search returning no results",
  "Card payments failing",
];

describe.each([
  { name: "routing/messages.jsonl", outage: 0.008, narrow: 0.008, halfHours: 0.025 },
  { name: "openers/messages.jsonl", outage: 0.015, narrow: 0.025, halfHours: 0.005 },
  { name: "wixqa/questions.jsonl", outage: 0.007, narrow: 0.04, halfHours: 0.015 },
])("the public messages of $name", ({ name, ...limits }) => {
  const path = outsideData(name);

  test.skipIf(!path)("seldom match an incident or propose one", () => {
    const lines = readFileSync(path, "utf8").trim().split("\n");
    const reports = lines.map((line) => report(JSON.parse(line).text));
    const matching = (titles) =>
      reports.map((one) => titles.some((title) => incidentOf(one, [incident(title)])));
    const random = seededRandom();
    const halfHours = Array.from({ length: 1000 }, () => proposes(shuffled(reports, random).slice(0, 20)));
    expect(shareOf(`${name}, outage`, matching(["Service outage"]))).toBeLessThanOrEqual(limits.outage);
    expect(shareOf(`${name}, narrow`, matching(NARROW_TITLES))).toBeLessThanOrEqual(limits.narrow);
    expect(shareOf(`${name}, half-hours`, halfHours)).toBeLessThanOrEqual(limits.halfHours);
  });
});

test.each([
  [["Your site is down", "are you having an outage?", "Nothing loads for anyone here"], "Service outage"],
  [
    ["CSV export fails for Zebra Ltd", "My export to CSV hangs", "csv exports are broken"],
    "Problem with csv export",
  ],
  [
    ["Our timesheets won't load", "The timesheet is not loading", "Timesheets are down"],
    "Problem with timesheets",
  ],
  [["I was charged twice", "You billed my card two times"], "Double charges"],
])("the incident of %j is called %j", (texts, title) => {
  expect(titleFor(texts.map(report))).toBe(title);
});
