import { expect, onTestFinished, test, vi } from "vitest";
import { REPORT_GROUPS } from "../../adapters/web/operations-types.ts";
import { reportSql } from "../../mcp-servers/analytics/reports.ts";
import { readOwner } from "../../src/customers/owner.ts";
import { requestFor, SHOWN_REPORTS } from "../../src/http/console/operations/report-choice.ts";
import { StaffDirectory } from "../../src/people/staff-directory.ts";

test.each(SHOWN_REPORTS)("$title offers the groupings that its report has, and no others", (shown) => {
  for (const by of Object.keys(REPORT_GROUPS)) {
    const { request } = requestFor(shown, {
      period: { from: "2026-03-01", to: "2026-03-31" },
      per: "period",
      by,
    });
    const grouped = expect(() => reportSql({ ...request, by: [by] }), by);
    if (request.by.includes(by)) grouped.not.toThrow();
    else grouped.toThrow("to go by");
  }
});

test.each([
  ["Eli Ross <slack:U1>", { name: "Eli Ross", id: "slack:U1" }],
  ["Eli <the Great> <slack:U1>", { name: "Eli <the Great>", id: "slack:U1" }],
  ["<eli@example.com>", { name: "eli@example.com", id: "eli@example.com" }],
  ["Sales, EMEA", { name: "Sales, EMEA", id: null }],
])("an account's owner is read from “%s”", (text, owner) => {
  expect(readOwner(text)).toEqual(owner);
});

test("pages wait two seconds for a platform that does not name its staff, and ask it once", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const readers = vi.fn(() => new Promise(() => {}));
  const adapters = new Map([["slack", { platform: "slack", channels: async () => [], readers }]]);
  const staff = new StaffDirectory({ adapters, roster: { triage: "slack:CTRIAGE" } });
  const pages = Promise.all([staff.refreshBriefly(), staff.refreshBriefly()]);
  await vi.advanceTimersByTimeAsync(2000);
  await pages;
  expect(readers).toHaveBeenCalledOnce();
});
