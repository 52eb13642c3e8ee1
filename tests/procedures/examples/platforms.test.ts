import { expect, test } from "vitest";
import { callTool } from "../../support/fake-model.ts";
import { serveHere } from "../../support/world.ts";
import { SETUPS, shopWorld } from "./platforms.ts";
import { cancellation, refund } from "./shop.ts";

const cancelling = (values?) => callTool("start_cancel_order", values);
const refunding = (values?) => callTool("start_refund_duplicate_charge", values);

async function bothExamples(setup) {
  const world = await shopWorld(setup);
  await serveHere(world);
  const { writes } = world.shop;
  const answerTo = async (act) => (await world.answersTo(act)).join("\n");
  const say = (text, modelStep?) => answerTo(() => world.says(text, modelStep));

  expect(await say("I'd like to cancel an order", cancelling())).toMatch(
    /Which order.*Wall display.*Desk lamp/s,
  );
  expect(await answerTo(await world.priyasButton("Order 1043: Wall display"))).toMatch(
    /Cancel order 1043, Wall display, for \$249\.00\?.*Priya Raman/s,
  );
  const confirmWrongOrder = await world.priyasButton("Yes, go ahead");
  // Only a model can tell what the first of these means.
  const correction = setup.withModel
    ? "Oops, I was thinking of the thing with the bulb"
    : "no, the desk lamp";
  expect(await say(correction, cancelling({ order_number: 1044 }))).toContain("Cancel order 1044, Desk lamp");
  const confirm = await world.priyasButton("Yes, go ahead");
  await answerTo(confirmWrongOrder);
  expect(writes).toEqual([]);

  expect(await say("yes")).toContain("Order 1044 (Desk lamp) is cancelled.");
  await say("yes", cancelling({ order_number: 1044 }));
  await answerTo(confirm);
  expect(await say("Please cancel order 1045", cancelling({ order_number: 1045 }))).toContain("has shipped");
  expect(writes.splice(0)).toEqual([cancellation(1044)]);

  expect(await say("I've been charged twice", refunding())).toContain("Which charge");
  expect(await say("CH-704", refunding({ charge_id: "CH-704" }))).toContain("Refund $39.50");
  expect(await say("sorry, I meant CH-702", refunding({ charge_id: "CH-702", amount: 1 }))).toContain(
    "Refund $249.00",
  );
  expect(await answerTo(await world.priyasButton("Confirm"))).toContain("a lead's approval");
  await say("yes", refunding({ charge_id: "CH-702" }));
  expect((await world.triage.posts()).map(({ text }) => text)).toEqual([
    expect.stringMatching(/\$249\.00.*CH-702.*Wall display.*Priya Raman/s),
  ]);
  expect(writes).toEqual([]);

  const approve = await world.leadsButton("Approve");
  expect(await answerTo(approve)).toMatch(
    /I've refunded \$249\.00 for Wall display\..*5 to 10 business days/s,
  );
  expect(await answerTo(approve)).toBe("");
  expect(writes).toEqual([refund("CH-702", 249)]);
  expect(await world.newTickets()).toEqual([]);
}

for (const setup of SETUPS) {
  // The ordinary run has Teams in kills.test.ts and the web in demo.test.ts, both with no model.
  const tags = setup.withModel && setup.platform === "Slack" ? [] : ["long"];
  test(`on ${setup.name}, both examples write once, under corrections and a repeated yes`, { tags }, () =>
    bothExamples(setup),
  );
}
