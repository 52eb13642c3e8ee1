import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { findEarlier } from "../../graphs/support/recall/match.ts";
import { pickIn } from "../../graphs/support/recall/picks.ts";
import { asksToBeForgotten, readReference } from "../../graphs/support/recall/reference.ts";
import { mayRecall } from "../../src/customers/memory/audience.ts";
import { readMemoryCommand } from "../../src/desk/memory/read.ts";
import { HISTORY, NOT_RECALLING, REFERRING } from "./phrasings.ts";

const PEOPLE = {
  dana: { id: "dana", role: "customer", customerId: 5 },
  fellow: { id: "fellow", role: "customer", customerId: 5 },
  relinked: { id: "dana", role: "customer", customerId: 6 },
  unlinked: { id: "dana", role: "guest", customerId: null },
  guest: { id: "guest", role: "guest", customerId: null },
  staff: { id: "staff", role: "staff", customerId: null },
  lead: { id: "lead", role: "lead", customerId: null },
};
const PLACES = {
  private: { kind: "private" },
  staff: { kind: "staff" },
  five: { kind: "customer", customerId: 5 },
  six: { kind: "customer", customerId: 6 },
  open: { kind: "open" },
};
const STAFF = "staff@private staff@staff lead@private lead@staff";

test.each([
  ["conversation", "dana", 5, "private", `dana@private ${STAFF}`],
  ["ticket", "dana", 5, "private", `dana@private ${STAFF}`],
  ["conversation", "dana", 5, "customer:5", `dana@private dana@five fellow@private fellow@five ${STAFF}`],
  ["ticket", null, 5, "customer:5", `dana@private dana@five fellow@private fellow@five ${STAFF}`],
  ["conversation", "dana", 5, "customer:6", `dana@private ${STAFF}`],
  ["conversation", "dana", 5, "open", `dana@private ${STAFF}`],
  ["conversation", "guest", null, "private", `guest@private ${STAFF}`],
  ["conversation", "guest", null, "customer:5", `guest@private ${STAFF}`],
  ["ticket", "dana", 5, "staff", STAFF],
  ["note", "staff", 5, "staff", STAFF],
  ["note", "dana", 5, "private", STAFF],
  ["finding", "staff", null, "staff", "staff@private staff@staff"],
  ["finding", "staff", null, "private", "staff@private"],
  ["finding", "guest", null, "private", ""],
])(
  "a %s by %s for account %s, said to %s, is recalled to: %s",
  (kind, person, customerId, audience, readers) => {
    const allowed = Object.entries(PEOPLE).flatMap(([who, reader]) =>
      Object.entries(PLACES)
        .filter(([, place]) =>
          mayRecall({ kind, person, customerId, audience }, { person: reader, audience: place }),
        )
        .map(([where]) => `${who}@${where}`),
    );
    expect(allowed.join(" ")).toBe(readers);
  },
);

const NOW = DateTime.fromISO("2027-03-19T15:00", { zone: "UTC" });

function recalled(text, history = HISTORY) {
  const items = Object.entries(history)
    .map(([id, [kind, day, words]]) => ({
      id,
      kind,
      words,
      person: "dana",
      topic: null,
      at: new Date(`${day}T10:00Z`),
    }))
    .sort((a, b) => b.at - a.at);
  const reference = readReference(text, NOW);
  const match = reference && findEarlier(items, reference, { person: "dana", timeZone: "UTC", topic: null });
  return { sure: match?.sure?.id ?? null, maybe: match?.maybe.map(({ id }) => id).slice(0, 2) ?? [] };
}

test("people's own words find the earlier matter, and never the wrong one", () => {
  const results = REFERRING.map(([text, meant]) => ({ text, meant, ...recalled(text) }));
  const others = NOT_RECALLING.map((text) => ({ text, ...recalled(text) }));
  expect(results.filter(({ sure, meant }) => sure !== null && sure !== meant)).toEqual([]);
  expect(others.filter(({ sure }) => sure)).toEqual([]);
  // The figures in docs/memory.md.
  const asked = (all) => all.filter(({ maybe }) => maybe.length > 0).length;
  expect([results.length, results.filter(({ sure }) => sure).length, asked(results)]).toEqual([150, 126, 9]);
  expect([others.length, asked(others)]).toEqual([100, 4]);
});

test("two matters that fit equally well are put to the asker", () => {
  const history = { ...HISTORY, pdf: ["ticket", "2027-03-11", "The PDF export has no logo"] };
  for (const text of ["same as last week", "the export problem from last week is back"])
    expect(recalled(text, history)).toEqual({ sure: null, maybe: ["pdf", "csv"] });
  expect(recalled("the CSV export problem from last week is back", history).sure).toBe("csv");
});

test.each([
  ["what did you tell me before about how many days a refund takes?", "days", []],
  ["what did you tell me before about refunds?", null, ["yearly", "days"]],
  ["what was the outcome of my seats question?", null, ["invite"]],
  ["the sync error I reported is back", null, ["calendar"]],
])("the best fit beats the newest, and a tie or a synonym asks: %s", (text, sure, maybe) => {
  const history = {
    yearly: ["conversation", "2027-03-18", "can i get a refund on a yearly plan"],
    days: ["conversation", "2027-03-17", "how many days does a refund take"],
    invite: ["ticket", "2027-03-02", "Cannot invite a new team member"],
    calendar: ["ticket", "2027-03-01", "The calendar does not synchronize"],
  };
  expect(recalled(text, history)).toEqual({ sure, maybe });
});

test.each([
  ["hi again, that payroll thing from earlier is still broken", "payroll"],
  ["the webhook delay i reported yesterday is still happening", "webhook"],
  ["the time zone problem i told you about on tuesday, still not fixed", "zone"],
  ["csv export is dropping the last row again, same as in december", "latest"],
  ["payroll thing from earlier - still crashes, tried another file", "payroll"],
  ["hey remember back in december when the export was dropping a row? its doing that again", "latest"],
])("“%s” finds its ticket", (text, meant) => {
  const history = {
    payroll: ["ticket", "2027-03-19", "our payroll upload crashes when we pick the file"],
    webhook: ["ticket", "2027-03-17", "Webhook deliveries are an hour late"],
    zone: ["ticket", "2027-03-15", "Appointment reminders use the wrong time zone"],
    latest: ["ticket", "2026-12-10", "CSV export is missing the last row"],
    older: ["ticket", "2026-12-05", "CSV export is missing the last row"],
  };
  expect(recalled(text, history).sure).toBe(meant);
});

test.each([
  [
    0,
    [
      "1",
      "the first one",
      "first",
      "number one",
      "#320",
      "ticket 320",
      "the scanner one",
      "Tuesday's",
      "not the second one",
      "not the pallet one",
      "no, the scanner one",
    ],
  ],
  [
    1,
    [
      "2",
      "2 please",
      "the second one",
      "the last one",
      "319",
      "pallet labels",
      "the label problem",
      "the monday one",
    ],
  ],
  [2, ["neither", "no, neither of those", "none of them", "something else", "no"]],
  [
    null,
    [
      "that one",
      "3",
      "yes",
      "one second",
      "how do I order labels?",
      "I want a person",
      "cancel my labels order",
      "change my email to a@b.example",
    ],
  ],
])("typed answers that pick %s", (index, texts) => {
  const shown = [
    "#320 Tuesday 16 March Our barcode scanner crashes on every scan",
    "#319 Monday 15 March The pallet labels come out blank",
  ];
  expect(texts.filter((text) => pickIn(text, shown) !== index)).toEqual([]);
});

test.each([
  [
    true,
    [
      "please forget everything i told you",
      "can you erase what you remember about me?",
      "forget our earlier conversations please",
      "please forget what I told you about the webhooks",
    ],
  ],
  [
    false,
    [
      "forget it, I found the page",
      "forget what I said about Windows",
      "how do I delete my old messages?",
      "I forget my password all the time",
      "delete my draft",
    ],
  ],
])("asking to be forgotten is %s", (asks, texts) => {
  expect(texts.filter((text) => asksToBeForgotten(text) !== asks)).toEqual([]);
});

test.each([
  ["note for Cedar Books: pays late", { name: "remember", account: "Cedar Books", text: "pays late" }],
  [
    "fyi for next time, Kumo wants no calls",
    { name: "remember", account: null, text: "Kumo wants no calls" },
  ],
  ["note for ticket 41: called them", null],
  ["note for the team: called them", null],
  [
    "remember: Acme is self-hosted on 4.2",
    { name: "remember", account: null, text: "Acme is self-hosted on 4.2" },
  ],
  ["Please remember for Acme Corp: SSO: Okta", { name: "remember", account: "Acme Corp", text: "SSO: Okta" }],
  ["remember that Acme pays by wire", { name: "remember", account: null, text: "Acme pays by wire" }],
  ["pin this on Globex: renewal in May", { name: "remember", account: "Globex", text: "renewal in May" }],
  ["pin to customer 7: no calls", { name: "remember", account: "7", text: "no calls" }],
  ["what do you remember about Acme?", { name: "list_memory", account: "Acme" }],
  ["what do you remember about customer 12", { name: "list_memory", account: "12" }],
  ["got any pinned notes for Initech Ltd?", { name: "list_memory", account: "Initech Ltd" }],
  ["what do you remember about them?", { name: "list_memory", account: null }],
  ["what do you remember about Quinn & Daughters", { name: "list_memory", account: "Quinn & Daughters" }],
  [
    "fyi for Quinn & Daughters - wire only",
    { name: "remember", account: "Quinn & Daughters", text: "wire only" },
  ],
  ["fyi for ticket 41: called them", null],
  ["delete the notes for customer 5", { name: "list_memory", account: "5" }],
  ["list my past findings please", { name: "list_findings" }],
  ["remember that outage we had?", null],
  ["remember to call Acme", null],
  ["Acme says: the server is out of memory", null],
  ["show Acme's open tickets", null],
  ["what did we find last week about refunds?", null],
])("staff's “%s”", (text, command) => {
  expect(readMemoryCommand(text)).toEqual(command);
});
