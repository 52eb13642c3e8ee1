import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { findEarlier } from "../../graphs/support/recall/match.ts";
import { readReference } from "../../graphs/support/recall/reference.ts";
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
  expect([results.length, results.filter(({ sure }) => sure).length, asked(results)]).toEqual([110, 94, 6]);
  expect([others.length, asked(others)]).toEqual([78, 4]);
});

test("two matters that fit equally well are put to the asker", () => {
  const history = { ...HISTORY, pdf: ["ticket", "2027-03-11", "The PDF export has no logo"] };
  for (const text of ["same as last week", "the export problem from last week is back"])
    expect(recalled(text, history)).toEqual({ sure: null, maybe: ["pdf", "csv"] });
  expect(recalled("the CSV export problem from last week is back", history).sure).toBe("csv");
});

test.each([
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
  ["list my past findings please", { name: "list_findings" }],
  ["remember that outage we had?", null],
  ["remember to call Acme", null],
  ["Acme says: the server is out of memory", null],
  ["show Acme's open tickets", null],
  ["what did we find last week about refunds?", null],
])("staff's “%s”", (text, command) => {
  expect(readMemoryCommand(text)).toEqual(command);
});
