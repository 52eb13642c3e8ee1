import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parsePolicy } from "../../src/desk/policy/load.ts";
import { packagePath } from "../../src/infra/package-path.ts";
import { parseProcedure } from "../../src/procedures/loading/parse.ts";
import { walk } from "../../src/procedures/walk.ts";
import { scratchFolder } from "../support/servers.ts";
import { fileOf, HEAD, procedureOf } from "./files.ts";

const ASK = "- { ask: Which?, as: id }";
const READ = '- { read: shop__get, with: { id: "{id}" }, as: order }';
const CONFIRM = "- confirm: Sure?";
const WRITE = "- { write: shop__cancel, receipt: Done. }";
const SAY = "- say: Bye.";

function mistakeIn(load) {
  try {
    load();
  } catch (error) {
    return error;
  }
  throw new Error("It was accepted.");
}

test("a file becomes steps, with a confirm, its approval and its writes as one", () => {
  const procedure = procedureOf(
    [
      "- { ask: Which?, as: order_number, type: integer }",
      "- { ask: Why?, as: why, label: reason, choices: [Late, { value: 2, label: Broken }] }",
      '- { read: shop__get, with: { id: "{order_number}" }, as: order, otherwise: { ask_again: order_number } }',
      "- ask: Which item?",
      "  as: item",
      "  type: id",
      '  options: { from: order.items, value: "{option.id}", label: "{option.name} of {order_number}" }',
      `- confirm: 'Refund {money(order.total, "USD")} of {order_number}{why == "Late" ? "!" : "?"}'`,
      "- { approve: Large., when: order.total > 100, within: 2d }",
      "- write: shop__refund",
      '  with: { id: "{order_number}", sum: "{order.total}", fee: "{order.total / 10}", why: "{why}",',
      '    notify: true, lines: [{ item: "{item}", count: 1 }] }',
      "  as: refund",
      "  receipt: Refund {refund.id} is made.",
      '- { write: shop__cancel, receipt: "Cancelled after {refund.id}." }',
    ],
    "who: [Customer, staff]\nnot_for: [Do not do it]",
  );
  expect(procedure).toMatchObject({
    name: "do_it",
    who: ["customer", "staff"],
    notFor: ["Do not do it"],
    values: [
      { name: "order_number", label: "order number", type: "integer", choices: null },
      {
        name: "why",
        label: "reason",
        type: "text",
        choices: [
          { value: "Late", label: "Late" },
          { value: "2", label: "Broken" },
        ],
      },
      { name: "item" },
    ],
  });
  const [, , read, item, change, after] = procedure.steps;
  const order = { total: 150, items: [{ id: 7, name: "Lamp" }] };
  const scope = { order_number: 1043, why: "Late", item: "7", order };
  expect(read).toMatchObject({ line: 7, otherwise: [{ kind: "ask_again", name: "order_number" }] });
  expect(item.options(scope)).toEqual([{ value: "7", label: "Lamp of 1043" }]);
  expect(() => item.options({ ...scope, order: { items: "none" } })).toThrow("it is not a list");
  expect(after).toBeUndefined();
  expect(change.question.text(scope)).toBe("Refund $150.00 of 1043!");
  expect([change.approval.when.holds(scope), change.approval.waitMs]).toEqual([true, 2 * 86_400_000]);
  expect(change.writes.map(({ unshown }) => unshown)).toEqual([["fee", "why", "lines"], []]);
  expect(Object.values(change.writes[0].args).map((argument) => argument.value(scope))).toStrictEqual([
    1043,
    150,
    15,
    "Late",
    true,
    [{ item: "7", count: 1 }],
  ]);
});

test("the version follows the steps, and nothing else", () => {
  const { version } = procedureOf([SAY]);
  expect(procedureOf(["# A comment", '- say: "Bye."'], "not_for: [No]").version).toBe(version);
  expect(procedureOf([`${SAY} # A comment`]).version).toBe(version);
  expect(procedureOf(["- say: Bye!"]).version).not.toBe(version);
});

test.each([
  [["- chek: a"], 5, "chek is not a step. Did you mean check?"],
  [["- hand_off"], 5, "a step is written with a colon"],
  [["- say: Hi", "  hand_off: Help"], 6, "hand_off is a step of its own"],
  [["- read: shop__get", "  whit: {}", SAY], 6, "whit is not a key here. Did you mean with?"],
  [[SAY, "exemples: [a]"], 6, "Did you mean examples?"],
  [[SAY, "who: everyone"], 6, "who must be guest, customer"],
  [["- ask: Which?", SAY], 5, "as is missing"],
  [["- { ask: Which?, as: n, type: integer, choices: [1, two] }", SAY], 5, "not of the type integer"],
  [[ASK, "- check: id != 'a'", SAY], 6, "otherwise is missing"],
  [["- say: Hi {name}"], 5, "no earlier step on the way here supplies name"],
  [[ASK, READ, "- say: Hi {ordr.item}"], 7, "Did you mean order?"],
  [[ASK, READ, "- { check: order.status == paid, otherwise: { say: No } }", SAY], 7, "put it in quotes"],
  [
    [ASK, "- read: shop__get", "  as: order", "  otherwise:", "  - say: No {order.id}", SAY],
    9,
    "supplies order",
  ],
  [
    [ASK, "- check: id != ''", "  otherwise: [{ ask: Why?, as: why }, say: OK]", "- say: So {why}"],
    8,
    "supplies why",
  ],
  [["- say: Hi {option.id}"], 5, "supplies option"],
  [["- say: Hi {asker.email}"], 5, "asker has no field email"],
  [[ASK, "- say: Hi {id.status}"], 6, "id is an answer"],
  [[ASK, "- { read: shop__get, as: id }", SAY], 6, "already given on line 5"],
  ...["asker", "type", "in", "constructor"].map((name) => [
    [`- { ask: Which?, as: ${name} }`, SAY],
    5,
    `${name} has a meaning of its own`,
  ]),
  [[WRITE], 5, "a write needs a confirm"],
  [[CONFIRM, WRITE, SAY, WRITE], 8, "a write needs a confirm"],
  [[CONFIRM, SAY], 5, "a confirm needs a write"],
  [["- approve: Please", CONFIRM, WRITE], 5, "between a confirm and its write"],
  [["- confirm: Do {done.id}?", "- { write: shop__a, as: done, receipt: OK }"], 5, "supplies done"],
  [
    [
      CONFIRM,
      "- { write: shop__a, as: a, receipt: OK }",
      '- { write: shop__b, with: { x: ["{a.id}"] }, receipt: OK }',
    ],
    7,
    "a is not known yet when the asker confirms",
  ],
  [
    [ASK, CONFIRM, WRITE, "- check: id != ''", "  otherwise: { ask_again: id }"],
    9,
    "a write has been made after it",
  ],
  [[ASK, READ, "- check: order.ok", "  otherwise: { ask_again: order }", SAY], 8, "asks for order"],
  [[ASK, "- ask_again: id"], 6, "could never end"],
  [[ASK, "- check: asker.name != ''", "  otherwise: { ask_again: id }", SAY], 7, "could never end"],
  [["- hand_off: Help", SAY], 6, "can never be reached"],
  [[SAY, ASK, READ], 7, "would end here with nothing said"],
  [
    [ASK, "- check: id != ''", "  otherwise:", "  - read: shop__get", SAY],
    8,
    "would end here with nothing said",
  ],
  [[ASK, "- &again", "  check: id != ''", "  otherwise: [*again]"], 8, "so it would never end"],
  [["- { check: 1 > 2, otherwise: { say: No } }", SAY], 5, "It is always the same"],
  [[ASK, "- { check: size(id), otherwise: { say: No } }", SAY], 6, "must be true or false"],
  [["- read: get_custmer", SAY], 5, "Did you mean get_customer?"],
  [["- read: shpo__get", SAY], 5, "the policy has no plug-in shpo. Did you mean shop?"],
  [[ASK, "- read: shop__get", "  with:", "    id:", SAY], 8, "id has no value"],
  [[ASK, "- read: shop__get", "  with:", "    id: {id}", SAY], 8, "in quotes"],
  [[ASK, "- read: shop__get", "  with:", "    id: “{id}”", SAY], 8, "curly quotes"],
  [["- { read: shop__get, with: { zip: 01234 } }", SAY], 5, "would change this number"],
  [[ASK, "- say: {id} is done"], 6, "Put the whole value in quotes"],
  [[ASK, "- say: Order #{id} is done"], 6, "drops what follows a #"],
  [["- say: Post in #billing for help"], 5, "drops what follows a #"],
  [["- say: Press # to go on"], 5, "drops what follows a #"],
  [["- ask: Where?", "  as: it", "  choices:", "  - In #billing", SAY], 8, "drops what follows a #"],
  ...[
    ["integer", 'it > "8"', "Write a number without quotes"],
    ["integer", 'it * 7 in ["7"]', "compares a number with a text"],
    ["text", "it > 8", "An answer is text unless its ask has a type"],
    ["date", 'it > "31/01/2027"', "texts that are not dates"],
    ["id", "it == asker.customer_id", "compares a text with a number"],
  ].map(([type, condition, words]) => [
    [`- { ask: Which?, as: it, type: ${type} }`, `- check: ${condition}`, "  otherwise: { say: No }", SAY],
    6,
    words,
  ]),
  [["- say: Sorry, {error}"], 5, "supplies error"],
  [[ASK, "- say: Done: {id}"], 6, "in quotes"],
  [[ASK, "- say: Order {{id}}"], 6, "one pair of braces"],
  [[ASK, "- say: Order {id"], 6, "never closed"],
  [[ASK, READ, "- check: !order.shipped order.paid", "  otherwise: { say: No }", SAY], 7, "starts with !"],
  [["- ask: Which?", "\tas: id"], 6, "Indent with spaces"],
])("%j is refused at line %i: %s", (steps, line, words) => {
  const { message } = mistakeIn(() => procedureOf(steps));
  expect(message.split("\n")).toEqual([expect.stringContaining(words)]);
  expect(message).toContain(`do-it.yaml, line ${line}: `);
});

test("a value may be asked again where its answer decides, and a check may follow the last write", () => {
  const askAgain = [
    "- check: order.ids.all(id, id > 0) # A comment",
    "  otherwise: [say: Not that one., ask_again: id]",
  ];
  const verify = [
    "- { read: shop__get, as: after }",
    "- { check: after.ok, otherwise: { hand_off: Look. } }",
  ];
  const { steps } = procedureOf([ASK, READ, ...askAgain, CONFIRM, WRITE, ...verify]);
  expect(steps.map(({ kind }) => kind)).toEqual(["ask", "read", "check", "change", "read", "check"]);
});

test("a summary, which anyone may read in a health check, quotes no condition", () => {
  const mistake = mistakeIn(() =>
    procedureOf([ASK, "- { check: id = 'vip-code', otherwise: { say: No } }", SAY]),
  );
  expect(mistake.message).toContain("vip-code");
  expect(mistake.summary).toBe(
    "do-it.yaml, line 6: an expression cannot be used. Write == to compare, in place of =",
  );
  for (const words of ["{{id.secret > 500}}", '{id.matches("secret(")}', "{secret(id)}", "{id secret}"]) {
    const { message, summary } = mistakeIn(() => procedureOf([ASK, `- say: It is ${words}`]));
    expect([message.includes("secret"), summary.includes("secret")], summary).toEqual([true, false]);
  }
});

test("a policy lists files and folders from its own, however they were saved", () => {
  const folder = scratchFolder();
  const load = (listed) => parsePolicy(join(folder, "deskhand.yaml"), `\nprocedures: ${listed}`, String, {});
  const save = (name, content) => writeFileSync(join(folder, name), content);
  const text = fileOf(["- say: Café."]);
  mkdirSync(join(folder, "all"));
  save("all/Windows Copy.YML", Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"));
  save("all/marked.yaml", `\uFEFF${text}`);
  for (const other of ["all/.#marked.yaml", "all/marked.yaml~", "all/notes.md", "deskhand.yaml"])
    save(other, "{");
  save("2nd.yaml", `${text}name: second`);

  const { procedures } = load("[all, all/marked.yaml, .]");
  expect(procedures.map(({ name, steps }) => [name, steps[0].text.text({})])).toEqual([
    ["windows_copy", "Café."],
    ["marked", "Café."],
    ["second", "Café."],
  ]);
  expect(() => load("lost")).toThrow(/deskhand.yaml, line 2: procedures.0: ".*lost" does not exist/);

  save("all/z.yaml", `${text}name: marked`);
  save("all/y.yaml", HEAD.replace("[Please do it]", "[]") + SAY);
  save("all/x.yaml", fileOf(["- read: shop__get", SAY]));
  save("all/9.yaml", text);
  expect(mistakeIn(() => load("all")).message.split("\n")).toEqual([
    expect.stringMatching(/9.yaml, line 1: the file's name cannot be/),
    expect.stringMatching(/x.yaml, line 5: the policy has no plug-in shop/),
    expect.stringMatching(/y.yaml, line 3: examples is empty/),
    expect.stringMatching(/z.yaml, line 6: .*marked.yaml is also called marked/),
  ]);
});

test("the manual's procedure loads, and tells an order that is not there from a shop that is down", async () => {
  const manual = readFileSync(packagePath("docs/procedure-files.md"), "utf8");
  const [, text] = /```yaml\n(title:.*?)```/s.exec(manual);
  const procedure = parseProcedure("return-item.yaml", text);
  const afterError = (error) => {
    const start = { path: [0], scope: {} };
    const progress = { start, values: { order_number: 7 }, said: [], sources: [] };
    return walk({ procedure, progress, tools: { read: async () => ({ success: false, error }) } });
  };
  expect(await afterError("There is no such order.")).toMatchObject({
    halt: { kind: "question", name: "order_number" },
    lines: ["I can't find order 7."],
  });
  expect(await afterError("503")).toEqual({
    halt: { kind: "hand_off", reason: "The shop could not look up order 7: 503" },
    lines: [],
  });
});
