import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { readRequest } from "../../graphs/analytics/built-in/request.ts";
import { checkAnswer } from "../../graphs/support/checks/answer.ts";

const rows = Array.from({ length: 2000 }, (_, row) => ({
  price: row * 7 + 0.25,
  note: `Order AB${row}00 was refunded by post. See https://example.com/page-${row}`,
}));
const results = [{ success: true, data: rows }];
const evidence = { results, said: "", asked: "", tickets: [], customers: [], forStaff: false };

test.each([
  ["links and prices", (row) => `Item ${row} costs $${row}.37, see https://example.com/page-${row}\n`],
  ["claims", (row) => `Order AB${row}00 was refunded by post. `],
  ["digits", () => "1 111,"],
  ["one word", () => "a.b-1"],
  ["Japanese", () => "返金について"],
])("40,000 characters of %s are checked to their end, against 2,000 rows", (_, piece) => {
  const long = Array.from({ length: 8000 }, (_, row) => piece(row)).join("");
  const faults = checkAnswer(`${long.slice(0, 40_000)} https\\://made-up.example/x`, evidence);
  expect(faults).toContainEqual({ kind: "link", quote: "https://made-up.example/x" });
});

test("a report is chosen by the start of a question, not by what is pasted after it", () => {
  const question = `show the backlog\n${"a".repeat(39_000)} missed deadlines`;
  expect(readRequest(question, null, DateTime.utc(2026, 3, 14)).request.report).toBe("backlog");
});
