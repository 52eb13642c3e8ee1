import { expect, test } from "vitest";
import { mistakesAgainstTools, warningsAgainstTools } from "../../src/procedures/tool-check.ts";
import { procedureOf } from "./files.ts";

const properties = {
  account: { type: "integer" },
  id: { type: "integer" },
  sum: { type: "number" },
  note: { anyOf: [{ type: "string" }, { type: "null" }] },
  speed: { type: "string", enum: ["slow", "fast"] },
  lines: { type: "array", items: { type: "object", properties: { count: { type: "integer" } } } },
};
const tool = (policy, more = {}) => ({
  listing: { inputSchema: { type: "object", properties, required: ["account", "id"] } },
  policy: { access: "customer", ...policy },
  isOpen: (argument) => argument !== "account",
  ...more,
});
const record = (fields, more = {}) => ({ type: "object", properties: fields, ...more });
const TOOLS = {
  shop__get: tool(
    {},
    {
      dataSchema: record(
        { total: { type: "number" }, buyer: record({ name: {} }) },
        { additionalProperties: false },
      ),
    },
  ),
  shop__audit: tool({ access: "lead" }),
  shop__cancel: tool({ write: { approve: true } }),
  shop__refund: tool({ write: { approve: false }, isOnlyForProcedures: true }),
  get_customer: tool({}),
};
const describe = (name) => TOOLS[name];

const read = (args, name = "shop__get") => [
  `- { read: ${name}, with: { ${args} }, as: order }`,
  "- say: Bye.",
];
const ask = (more) => `- { ask: Which?, as: it, ${more} }`;
const write = (name) => `- { write: ${name}, with: { id: 1 }, receipt: Done. }`;

test.each([
  [read("id: 1", "shop__gone"), 5, "there is no tool shop__gone"],
  [read("id: 1, notes: a"), 5, "has no argument notes. Did you mean note?"],
  [read("sum: 1"), 5, "needs the argument id"],
  [[...read("id: 1"), "who: [customer, staff]"], 5, "account, which is filled in only for customers"],
  [read("id: 1, account: 2", "get_customer"), 5, "only staff can give get_customer the argument account"],
  [
    ["- read: shop__get", "  with:", "    id: one", "- say: Bye."],
    7,
    "takes a whole number, but is given text",
  ],
  [read("id: 1.5"), 5, "takes a whole number, but is given any number"],
  [read("id: 1, note: 5"), 5, "takes text or null"],
  [read('id: "{asker.name}"'), 5, "is given text"],
  [[ask("type: id"), ...read('id: "{it}"')], 6, "Give it `type: integer`"],
  [read("id: 1, speed: quick"), 5, "cannot be quick. It takes slow, fast"],
  [[ask("choices: [slow, Fast]"), ...read('id: 1, speed: "{it}"')], 6, "cannot be Fast"],
  [read("id: 1, lines: [{ count: two }]"), 5, "has an item that has a field count that takes a whole number"],
  [read("id: 1", "shop__refund"), 5, "counts as a write"],
  [["- confirm: Sure?", write("shop__get")], 6, "only reads"],
  [read("id: 1", "shop__audit"), 5, "cannot be used by customer"],
  [[...read("id: 1"), "who: [guest, customer]"], 5, "cannot be used by guest,"],
  [[...read("id: 1"), "- say: It is {order.totl}"], 7, "has no field totl. Did you mean total?"],
  [[...read("id: 1"), "- say: It is {order.total.cents}"], 7, "has no field cents"],
])("%j cannot run because of line %i: %s", (steps, line, words) => {
  const mistakes = mistakesAgainstTools(procedureOf(steps), describe);
  expect(mistakes).toEqual([expect.stringContaining(words)]);
  expect(mistakes[0]).toContain(`do-it.yaml, line ${line}: `);
});

test("what may be right is let through, and what is doubtful is a warning", () => {
  const procedure = procedureOf([
    ask("type: integer"),
    ...read('id: "{it}", sum: "{it}", note: "No. {it}", speed: fast, account: "{asker.customer_id}"'),
    "- confirm: Is it {order.buyer.nam}?",
    "- { approve: Large., when: order.total > 100 }",
    '- { write: shop__refund, with: { id: "{order.total}" }, receipt: Done. }',
    write("shop__cancel"),
  ]);
  expect(mistakesAgainstTools(procedure, describe)).toEqual([]);
  expect(warningsAgainstTools(procedure, describe)).toEqual([
    expect.stringMatching(/line 8: .* has no field nam. Did you mean name/),
    expect.stringMatching(/line 11: the policy has a lead approve every call of shop__cancel/),
  ]);
});
