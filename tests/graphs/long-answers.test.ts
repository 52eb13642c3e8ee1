import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { readRequest } from "../../graphs/analytics/built-in/request.ts";
import { checkProse } from "../../graphs/support/grounding.ts";

test("the first 300 links of an answer are looked up, and any more count as made up", () => {
  const lines = Array.from({ length: 302 }, (_, page) => `See https://example.com/page-${page}`);
  const evidence = { tickets: [], customers: [], returned: lines.join(" "), written: "" };
  expect(checkProse([...lines, lines[0]].join("\n"), evidence)).toEqual({
    text: [...lines.slice(0, 300), lines[0]].join("\n"),
    dropped: ["link", "link"],
  });
});

test("a report is chosen by the start of a question, not by what is pasted after it", () => {
  const question = `show the backlog\n${"a".repeat(39_000)} missed deadlines`;
  expect(readRequest(question, null, DateTime.utc(2026, 3, 14)).request.report).toBe("backlog");
});
