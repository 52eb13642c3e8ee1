import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { readCases } from "../../src/eval/cases.ts";
import { packagePath } from "../../src/infra/package-path.ts";
import { runCommand } from "../support/command.ts";
import { scratchFolder } from "../support/servers.ts";
import { surroundings } from "../support/world.ts";

const example = (path) => packagePath("examples/orders", path);
const STUBS = example("tests/stubs.yaml");
const { tools } = parse(readFileSync(example("deskhand.yaml"), "utf8")).mcpServers.orders;

function fileOf(...lines) {
  const file = join(scratchFolder(), "lines.jsonl");
  writeFileSync(file, lines.map((line) => JSON.stringify(line)).join("\n"));
  return file;
}

test.for(["cancel-order", "refund-duplicate-charge"])(
  "the tests beside %s pass",
  { tags: ["long"] },
  async (name) => {
    const { env } = await surroundings({ env: { DESKHAND_CONFIG: example("deskhand.yaml") } });
    const file = example(`tests/${name}.jsonl`);
    const { code, stdout } = await runCommand(["eval", file, "--json", "--fail-on-miss"], env);
    const { results } = JSON.parse(stdout);
    expect(results.filter(({ passed }) => !passed)).toEqual([]);
    expect([code, results.length]).toEqual([0, readCases(file).length]);
  },
);

test("eval keeps the policy's pins and approvals, starts no server, names each miss, and can fail a CI job", async () => {
  const started = join(scratchFolder(), "started");
  const orders = {
    command: "touch",
    args: [started],
    tools: { ...tools, cancel_order: { ...tools.cancel_order, approval: true } },
  };
  const world = await surroundings({ policy: { procedures: example("procedures"), mcpServers: { orders } } });
  const file = fileOf(
    {
      as: "customer:12345",
      stubs: STUBS,
      conversation: [
        { text: "Cancel order 1044", expect: { buttons: ["Yes, go ahead", "Maybe"] } },
        { press: "yes, go ahead", expect: { writes: ["orders__cancel_order"] } },
        {
          lead: "approve",
          expect: { writes: [{ tool: "orders__cancel_order", with: { order_number: 1043 } }] },
        },
        { text: "Update my email to p@tidewell.example" },
        { text: "yes", expect: { writes: [] } },
        { lead: "approve" },
      ],
    },
    {
      name: "Another's orders",
      as: "customer:5",
      stubs: STUBS,
      conversation: [{ text: "Please cancel my order" }, { press: "Order 1043: Wall display" }],
    },
    {
      as: "customer:12345",
      stubs: [STUBS, { orders__refund_charge: { no_answer: true } }],
      conversation: [
        { text: "I was charged twice", expect: { includes: ["CH-702", "CH-704"], excludes: ["CH-703"] } },
        { text: "CH-704" },
        { text: "yes", expect: { includes: ["can't tell"], writes: ["orders__refund_charge"] } },
      ],
    },
  );
  const { code, stdout } = await runCommand(["eval", file, "--json", "--fail-on-miss"], world.env);
  expect(JSON.parse(stdout).results.map(({ faults }) => faults)).toEqual([
    [
      expect.stringMatching(/^reply 1 has no button “Maybe” \(buttons: “Yes, go ahead”, /),
      "reply 2 does not write orders__cancel_order",
      'reply 3 does not write orders__cancel_order with {"order_number":1043}',
      'reply 3 writes orders__cancel_order with {"order_number":1044,"customer_id":12345}',
      'reply 5 writes update_customer with {"customer_id":12345}',
      "step 6 cannot be taken: nothing waits for a lead",
    ],
    [
      'reply 1 calls orders__list_orders with {"customer_id":5}, which no stub fits',
      expect.stringMatching(
        /^step 2 cannot be taken: there is no button “Order 1043: Wall display” \(buttons: /,
      ),
    ],
    [],
  ]);
  expect([code, existsSync(started)]).toEqual([1, false]);

  const unstubbed = {
    as: "customer:12345",
    saved_answers: true,
    conversation: [{ text: "Please cancel my order", expect: { includes: ["Which order"] } }],
  };
  const unflagged = await runCommand(
    ["eval", fileOf({ text: "hello", intent: "human" }, unstubbed)],
    world.env,
  );
  expect(unflagged.code).toBe(0);
  expect(unflagged.stdout).toMatch(
    /not human.*Line 2:\nReply 1: \w.*cancel_order was left out, since the line has no stubs for orders.*no saved answers/s,
  );
});

test.each([
  [{ stubs: "absent.yaml" }, /line 1: stubs in absent\.yaml: /],
  [{ stubs: { get_order: { returns: 1 } } }, /get_order: must be a plug-in's tool/],
  [{ stubs: { a__b: [{ returns: 1, error: "No." }] } }, /a__b\.0: needs one of returns, error and no_answer/],
  [{ stubs: { a__b: { return: 1 } } }, /"return"/],
  [
    { conversation: [{ text: "yes", press: "Confirm" }] },
    /conversation\.0: needs one of text, press and lead/,
  ],
  [
    { conversation: [{ text: "yes", expect: { writes: [{ tool: "a__b", args: {} }] } }] },
    /writes\.0.*"args"/,
  ],
])("a mistake in a conversation's line is named: %j", (line, message) => {
  expect(() => readCases(fileOf({ conversation: [{ text: "Hello" }], ...line }))).toThrow(message);
});
