import { expect, test } from "vitest";
import { markdownPart } from "../../../adapters/web/render.ts";
import { splitAtLinks, withLinksAsMarkdown } from "../../../src/domain/links-in-text.ts";
import { changesOf, titleOfCall } from "../../../src/http/console/inbox/approval-words.ts";
import { deliveryOf } from "../../../src/http/console/inbox/timeline/deliveries.ts";
import { asLine } from "./desk.ts";

test.each([
  ["see https://example.com/a_b?x=1&y=2.", "https://example.com/a_b?x=1&y=2"],
  ["(https://example.com/Help_(old)), then", "https://example.com/Help_(old)"],
  ["<b>https://example.com</b> *a* _b_ `c` ~d~ &amp; \\", "https://example.com"],
  ["# one\n1. two\n- three\n> four\n===\n[five](https://example.com) ![six]", "https://example.com"],
])("%j comes out as typed, with its link", (typed, link) => {
  expect(splitAtLinks(typed).filter(({ isLink }) => isLink)).toEqual([{ text: link, isLink: true }]);
  const part = markdownPart(withLinksAsMarkdown(typed));
  expect(asLine({ kind: "reply", body: [part] })).toBe(`reply: ${typed}`);
  expect(new Set(JSON.stringify(part).match(/(?<="tag":")\w+/g))).toEqual(new Set(["div", "p", "a"]));
});

test("words with no web address stay plain text", () => {
  expect(withLinksAsMarkdown("*hi* javascript:alert(1)")).toBeNull();
});

const customer = { id: 5, name: "Gil Novak", email: "gil@example.com", phone: null, status: "active" };

test.each([
  [
    "update_customer",
    {
      customer_id: 5,
      data: { email: "g@example.org" },
      phone: "+1 555 0100",
      add_domains: ["a.com", "b.com"],
    },
    "Change the account of Gil Novak",
    [
      ["Email address", "gil@example.com", "g@example.org"],
      ["Phone number", "(nothing)", "+1 555 0100"],
      ["Domains to add", null, "a.com, b.com"],
    ],
  ],
  [
    "create_ticket",
    { customer_id: 5, notify: true, internal: true },
    "Create ticket for Gil Novak",
    [
      ["Give it a card and deadlines", null, "Yes"],
      ["Hide the request from the customer", null, "Yes"],
    ],
  ],
  [
    "shop__issue_refund",
    { customer_id: 9, lines: [{ unitPrice: 0, note: "n".repeat(2000) }], options: {}, notify: false },
    "Run “issue refund” in shop for Gil Novak",
    [
      ["Customer id", null, "9"],
      ["Lines 1: unit price", null, "0"],
      ["Lines 1: note", null, "n".repeat(2000)],
      ["Options", null, "(nothing)"],
      ["Notify", null, "No"],
    ],
  ],
])("an approval of %s shows every argument", (tool, args, title, rows) => {
  const call = { tool, args, customer, ticket: null };
  expect([titleOfCall(call), changesOf(call).map(Object.values)]).toEqual([title, rows]);
});

test.each([
  [["sent", "sent"], { state: "delivered", problem: null, retryIds: [] }],
  [["sent", "pending"], { state: "sending", problem: null, retryIds: [] }],
  [
    ["sent", "failed"],
    { state: "failed", problem: "The file a.png did not arrive. File too large.", retryIds: ["p1"] },
  ],
  [["failed", "failed"], { state: "failed", problem: "File too large.", retryIds: ["p0", "p1"] }],
])("a reply and its file that are %j", (statuses, delivery) => {
  const posts = statuses.map((status, id) => ({
    id,
    status,
    error: "file_too_large",
    fileName: id ? "a.png" : null,
  }));
  expect(deliveryOf("Gil", posts)).toEqual({ to: "Gil", ...delivery });
});
