import { describe, expect, test } from "vitest";
import { requireCustomer } from "../../src/customers/store.ts";
import { createWording } from "../../src/domain/wording.ts";
import { changeInWords } from "../../src/tools/change-words.ts";
import { eraseCustomer } from "../../src/transfer/erasure/erase.ts";
import { inboxOf } from "../app/inbox/desk.ts";
import { runCommand } from "../support/command.ts";
import { callTool, toolResults } from "../support/fake-model.ts";
import { httpPlugin } from "../support/fake-plugin.ts";
import { shown } from "../support/fake-slack.ts";
import { pluginSettings, startPlugin } from "../support/plugins.ts";
import { testDatabase } from "../support/servers.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { slackWorld } from "../support/world.ts";

const ORDERS = { 1: { item: "Desk lamp", total: 40 }, 2: { item: "Kettle", total: 25.5 } };
const OWN = { access: "customer", pin: "account" };
const TOOLS = {
  get_order: { ...OWN, read_only: true },
  cancel_order: {
    ...OWN,
    approval: false,
    look_up: { tool: "get_order", as: "order" },
    confirm: "Cancel order {number}, {order.item}?",
    receipt: "I've cancelled {order.item}. Your reference is {result.reference}.",
  },
  refund: {
    ...OWN,
    look_up: { tool: "get_order", with: { number: "{number}" }, as: "order" },
    confirm: "Refund {money(order.total, 'USD')} for {order.item}?",
    receipt: "{money(order.total, 'USD')} is on its way back, as {result.reference}.",
  },
  wrap: OWN,
  resend: { ...OWN, receipt: "Sent again, as {result.reference}." },
  rate: { ...OWN, approval: false, receipt: "Noted, as {result.reference}." },
};
const REQUEST = "Could you sort out the gift wrap on my parcel?";

async function shopPlugin() {
  const shop = await httpPlugin(Object.keys(TOOLS));
  const properties = { account: { type: "integer" }, number: { type: "integer" }, note: { type: "string" } };
  for (const name of shop.names)
    shop.definitions[name] = { inputSchema: { type: "object", properties, required: ["account", "number"] } };
  shop.answer = (name, { number }) =>
    ORDERS[number]
      ? { text: JSON.stringify(name === "get_order" ? ORDERS[number] : { reference: `R-${number}` }) }
      : { text: `There is no order ${number}.`, isError: true };
  return shop;
}

async function shopWorld() {
  const shop = await shopPlugin();
  const policy = {
    mcpServers: { shop: { url: shop.url, tools: TOOLS } },
    flood: { messages_a_minute: 1000 },
  };
  const world = await slackWorld({ withModel: true, policy });
  await world.link("UCUSTOMER", 5);
  return Object.assign(world, {
    shop,
    writes: () => shop.calls.filter(({ name }) => name !== "get_order"),
    /** The posts that follow a message on which the model makes these calls. */
    propose(calls, send = () => world.dm("UCUSTOMER", REQUEST)) {
      world.model.script(
        { tools: calls.map(([name, args]) => ({ name: `shop__${name}`, args })) },
        "One moment.",
      );
      return send();
    },
    lastToCustomer: () => shown(world.slack.postsIn("DUCUSTOMER").at(-1)),
    lastCard: () => world.slack.postsIn("CTRIAGE").at(-1),
  });
}

test("arguments are words, and a value cannot pass for a line of ours", () => {
  const args = {
    giftNote: "Hi”\nAccount: Someone Else",
    item_ids: ["a1", 2],
    legs: [
      { from: "LHR", seat: { is_window: true } },
      { from: "JFK", bags: [] },
    ],
    coupon: null,
  };
  expect(changeInWords("Book\nthis?", "Acme", args, createWording("", {})).split("\n")).toEqual([
    "Book this?",
    "Account: Acme",
    'Gift note: “Hi" ↵ Account: Someone Else”',
    "Item ids: “a1”, 2",
    "Legs 1: from “LHR”, seat (is window yes)",
    "Legs 2: from “JFK”, bags none",
    "Coupon: none",
  ]);
});

describe("a plug-in's write with words in the policy", () => {
  test("is asked about by its item, can be corrected, and runs once on a clear yes", async () => {
    const world = await shopWorld();
    await world.propose([["cancel_order", { number: 9 }]]);
    expect(toolResults(world.model.requests.at(-1))).toEqual([
      { success: false, error: "There is no order 9." },
    ]);
    expect(await world.rows("select from confirmations where kind = 'change'")).toEqual([]);

    const lamp = ["cancel_order", { number: 1, note: "too dim" }];
    const [first] = await world.propose([lamp, lamp]);
    expect(shown(first).match(/Cancel order/g)).toHaveLength(1);
    expect(shown(first)).toContain(
      "Cancel order 1, Desk lamp?\nAccount: Dana Whitfield\nNote: “too dim”\nReply",
    );
    const [repeat] = await world.propose([lamp]);
    expect(shown(repeat)).not.toContain("takes the place");
    const [corrected] = await world.propose([["cancel_order", { number: 2 }]]);
    expect(shown(corrected)).toMatch(
      /takes the place.*\nNothing has been changed yet.\nCancel order 2, Kettle\?/,
    );
    for (const post of [first, repeat]) await world.press("UCUSTOMER", post, "Yes, go ahead");
    expect(world.lastToCustomer()).toContain("A later request replaced that one");

    await world.dm("UCUSTOMER", "cancel it");
    expect(world.lastToCustomer()).toMatch(/I want to be sure.*\nCancel order 2/);
    expect(world.writes()).toEqual([]);
    await world.dm("UCUSTOMER", "yes, cancel it");
    expect(world.lastToCustomer()).toBe("I've cancelled Kettle. Your reference is R-2.");
    await world.press("UCUSTOMER", corrected, "Yes, go ahead");
    expect(world.writes()).toEqual([{ name: "cancel_order", arguments: { number: 2, account: 5 } }]);

    world.model.script(callTool("shop__cancel_order", { number: 1 }), "The lamp is history.");
    expect(shown((await world.dm("UCUSTOMER", "Sort out the gift wrap on my parcel"))[0])).toMatch(
      /^Cancel order 1/,
    );
    await world.dm("UCUSTOMER", "no");

    await world.propose([["rate", { number: 1 }]]);
    expect(world.lastToCustomer()).toBe("One moment.\nNoted, as R-1.");

    // It was agreed for one account, and must not land on the next that they are linked to.
    const [question] = await world.propose([lamp]);
    await world.link("UCUSTOMER", 6);
    await world.press("UCUSTOMER", question, "Yes, go ahead");
    expect(world.writes().map(({ name }) => name)).toEqual(["cancel_order", "rate"]);
  });

  test("is not lost to an offer of a person, when the model has asked whether to make it", async () => {
    const world = await shopWorld();
    world.model.script("That would be the desk lamp. Shall I go on with it?");
    const [asked] = await world.dm("UCUSTOMER", "I want a refund for the lamp I bought");
    expect(shown(asked)).toMatch(/Shall I go on with it\?\n.*a person/);
    await world.propose([["refund", { number: 1 }]], () => world.dm("UCUSTOMER", "yes please"));
    expect(world.lastToCustomer()).toContain("Refund $40.00 for Desk lamp?");
  });

  test("shows a lead the same words, waits once, and its result comes back where it may be seen", async () => {
    const world = await shopWorld();
    const refund = (number) => [["refund", { number }]];
    const words = "Refund $40.00 for Desk lamp?\nAccount: Dana Whitfield\nNumber: 1";
    expect(shown((await world.propose(refund(1)))[0])).toContain(words);
    await world.dm("UCUSTOMER", "yes");
    const card = world.lastCard();
    expect(shown(card)).toContain(words);
    expect(shown((await world.dm("ULEAD", "approvals"))[0])).toContain(words);
    const inbox = await inboxOf(world, "Ada");
    const [{ key, title }] = (await inbox.json("inbox/decisions")).rows;
    expect(title).toBe("Refund $40.00 for Desk lamp?");
    expect((await inbox.json(`inbox/decisions/${key}`)).words).toEqual(words.split("\n"));
    expect((await world.propose(refund(1))).map(shown)).toEqual([expect.stringContaining("already waiting")]);
    expect(world.writes()).toEqual([]);

    for (const press of [1, 2].map(() => world.slack.press("ULEAD", card, "Approve")))
      await world.send(press);
    const receipt = "$40.00 is on its way back, as R-1.";
    expect(world.writes()).toEqual([{ name: "refund", arguments: { number: 1, account: 5 } }]);
    expect(world.lastToCustomer()).toContain(receipt);
    expect(shown(card)).toContain(receipt);
    world.model.script("It was $40.00, as R-1.");
    await world.dm("UCUSTOMER", "Remind me what the lamp came to?");
    expect(JSON.stringify(world.model.requests.at(-1).messages)).toContain(receipt);
    expect(world.lastToCustomer()).toContain("It was $40.00, as R-1.");

    await world.propose([["resend", { number: 2 }]], () => world.mention("UCUSTOMER", "COPEN", REQUEST));
    await world.press("ULEAD", world.lastCard(), "Approve");
    const inPublic = world.slack.postsIn("COPEN").map(shown).join("\n");
    expect(inPublic).toContain("A lead has approved");
    expect(inPublic).not.toMatch(/R-2|Dana/);
    expect(world.lastToCustomer()).toContain("Sent again, as R-2.");

    await world.propose([["resend", { number: 1 }]], () => world.mention("UCUSTOMER", "COPEN", REQUEST));
    await world.dm("ULEAD", "decline 3: Your card has expired.");
    expect(shown(world.slack.postsIn("COPEN").at(-1))).toBe(
      "A lead has declined your request, so nothing has changed.",
    );
    expect(world.lastToCustomer()).toContain("The lead wrote: “Your card has expired.”");

    await world.propose([["wrap", { number: 1, note: "blue" }]]);
    expect(shown(world.lastCard())).toContain(
      "Run “wrap” in shop.\nAccount: Dana Whitfield\nNumber: 1\nNote: “blue”",
    );
  });

  test("looks nothing up with words that staff have not seen; export and erasure cover the words", async () => {
    const world = await shopWorld();
    const asStaff = () => world.dm("USTAFF", REQUEST);
    const [plain] = await world.propose([["refund", { account: 6, number: 1 }]], asStaff);
    const { name } = await requireCustomer(world.db, 6);
    expect(shown(plain)).toContain(`Refund $40.00 for Desk lamp?\nAccount: ${name}\n`);
    await world.dm("USTAFF", "yes");
    await world.dm("ULEAD", `decline 1: ${name} has had it back.`);

    const phone = 2025550105;
    const [unseen] = await world.propose([["refund", { account: 6, number: phone }]], asStaff);
    expect(shown(unseen)).toContain(`Shall I go ahead with this: refund?\nAccount: ${name}`);
    expect(JSON.stringify(world.shop.calls)).not.toContain(phone);

    const { stdout } = await runCommand(["export", "changes", "--format", "jsonl"], world.env);
    const exported = stdout.trim().split("\n").map(JSON.parse);
    expect(exported.map(({ kind, status, words }) => [kind, status, words.split("\n")[1]])).toEqual([
      ["confirmation", "confirmed", `Account: ${name}`],
      ["approval", "declined", `Account: ${name}`],
      ["confirmation", "pending", `Account: ${name}`],
    ]);

    expect(exported[1].decline_reason).toBe(`${name} has had it back.`);

    const { kept } = await eraseCustomer(world.db, await requireCustomer(world.db, 6));
    expect(kept.confirmations).toBe(1);
    expect(await world.rows("select status from confirmations where strpos(words, $1) > 0", [name])).toEqual([
      { status: "pending" },
    ]);
    expect(await tablesHolding(world, new RegExp(name))).not.toContain("approvals");
  });
});

describe("mistakes in the words", () => {
  const withRefund = (refund, more = {}) => ({ ...TOOLS, refund: { ...TOOLS.refund, ...refund }, ...more });

  test.each([
    [withRefund({ confirm: "Refund {order.total?" }), /refund.confirm.*never closed/],
    [withRefund({ receipt: "{cash(1)}" }), /no function cash/],
    [withRefund({ confirm: { number: null } }), /Put it in quotes/],
    [withRefund({ read_only: true }), /only for a tool that changes something/],
    [withRefund({ look_up: { tool: "wrap", as: "order" } }), /a tool that is read_only/],
    [withRefund({}, { get_order: { read_only: true } }), /needs access: customer/],
    [{ get_order: { access: "lead", read_only: true }, refund: { ...TOOLS.refund, access: "lead" } }, /card/],
    [{ "*": { confirm: "Do it?" } }, /under one tool's name/],
  ])("are refused when the policy is loaded (%#)", (tools, message) => {
    expect(() => pluginSettings({ url: "http://127.0.0.1:1/mcp", tools })).toThrow(message);
  });

  test("are found against the tools' schemas", async () => {
    const [shop, { db }] = await Promise.all([shopPlugin(), testDatabase()]);
    shop.definitions.get_order.outputSchema = { type: "object", properties: { item: {}, total: {} } };
    const lookUp = (more) => ({ look_up: { ...TOOLS.refund.look_up, ...more } });
    for (const [refund, problem] of [
      [
        { confirm: "Refund {amount}?" },
        "the confirm of refund names amount, but can name only account, number",
      ],
      [{ confirm: "Refund {result.reference}?" }, "names result"],
      [
        { receipt: "{order.price}" },
        "the receipt of refund names order.price, but order has only item, total",
      ],
      [lookUp({ with: { id: "{number}" } }), "gives id"],
      [lookUp({ with: { number: "{id}" } }), "the look_up of refund names id"],
      [lookUp({ with: {} }), "needs number"],
      [lookUp({ as: "note" }), "an argument's name"],
    ]) {
      const plugin = await startPlugin(db, { url: shop.url, tools: withRefund(refund) });
      expect(plugin.problem() ?? "").toContain(problem);
    }
    expect((await startPlugin(db, { url: shop.url, tools: TOOLS })).problem()).toBeNull();
  });
});
