import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { httpPlugin } from "../support/fake-plugin.ts";
import { shown } from "../support/fake-slack.ts";
import { respond, scratchFolder, until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

/** It has two values, a repeated question, an approval above a sum, two writes under one yes, and a later change. */
export const END_MEMBERSHIP = `
title: End a membership
description: The member wants to end their gym membership.
examples: [End my gym membership, I want to quit the gym, Please terminate my membership]
steps:
  - ask: What is your card number?
    as: card
    label: card number
    type: integer
  - read: gym__get_card
    with: { card: "{card}" }
    as: held
    otherwise:
      - say: There is no card {card}.
      - ask_again: card
  - check: held.active
    otherwise:
      - say: Card {card} has ended already.
  - ask: Why are you leaving?
    as: reason
    choices: [moving, price]
  - confirm: End the {held.plan} plan on card {card}, and pay back {money(held.credit, "USD")}?
  - approve: It is over 100.
    when: held.credit > 100
  - write: gym__end_card
    with: { card: "{card}", reason: "{reason}" }
    receipt: Card {card} has ended.
  - write: gym__pay_back
    with: { amount: "{held.credit}" }
    as: payment
    receipt: Payment {payment.reference} is on its way.
`;

const schemaOf = (properties) => ({
  inputSchema: { type: "object", properties: { ...properties, customer_id: { type: "integer" } } },
});

/** A service with that procedure, whose plug-in outlives it. UCUSTOMER holds both cards. */
export async function gymWorld({ procedure = END_MEMBERSHIP, ...options } = {}) {
  const cards = {
    501: { plan: "Silver", credit: 40, active: true },
    502: { plan: "Platinum", credit: 300, active: true },
  };
  const tools = {
    get_card: ({ card }) => cards[card] ?? "No such card.",
    end_card: ({ card }) => Object.assign(cards[card], { active: false }),
    pay_back: () => ({ reference: "P-77" }),
  };
  const writes = [];
  const plugin = await httpPlugin(Object.keys(tools));
  plugin.definitions = {
    get_card: schemaOf({ card: { type: "integer" } }),
    end_card: schemaOf({ card: { type: "integer" }, reason: { type: "string" } }),
    pay_back: schemaOf({ amount: { type: "number" } }),
  };
  /** A tool gives its result, the text of an error, or null for no answer at all. */
  plugin.intercept = async (_request, response, body) => {
    if (body?.method !== "tools/call") return false;
    const { name, arguments: args } = body.params;
    if (name !== "get_card") writes.push({ name, ...args });
    const answer = tools[name](args);
    const isError = typeof answer === "string";
    const result = { isError, content: [{ type: "text", text: isError ? answer : JSON.stringify(answer) }] };
    if (answer === null) response.destroy();
    else respond(response, 200, { jsonrpc: "2.0", id: body.id, result });
    return true;
  };

  const file = join(scratchFolder(), "end-membership.yaml");
  writeFileSync(file, procedure);
  const own = { access: "customer", pin: "customer_id" };
  const access = {
    get_card: { ...own, read_only: true, cache: "5m" },
    "*": { ...own, only_in_procedures: true },
  };
  const policy = { procedures: [file], mcpServers: { gym: { url: plugin.url, tools: access } } };
  const world = await slackWorld({ ...options, policy });
  await world.link("UCUSTOMER", 12345);
  await until(async () => (await world.readiness()).checks["plug-in gym"] === "ok");

  const lastAnswer = () => world.slack.postsIn("DUCUSTOMER").at(-1);
  const say = async (text) => {
    await world.dm("UCUSTOMER", text, { channel: "DUCUSTOMER" });
    return shown(lastAnswer());
  };
  return Object.assign(world, {
    cards,
    tools,
    writes,
    file,
    say,
    lastAnswer,
    lastCard: () => world.slack.postsIn("CTRIAGE").findLast(({ thread_ts }) => !thread_ts),
    /** Goes as far as the confirmation. */
    async askToEnd(card) {
      await say(`End my gym membership, card ${card}`);
      return say("moving");
    },
  });
}
