import { writeFileSync } from "node:fs";
import { expect, inject, test } from "vitest";
import { isolated, loadConfig } from "../../../src/app/config.ts";
import { withShopIfDemo } from "../../../src/app/demo-shop.ts";
import { demoPeople } from "../../../src/demo/examples.ts";
import { replyAsText } from "../../../src/domain/reply.ts";
import { runCommand } from "../../support/command.ts";
import { visitor } from "../../support/web.ts";
import { serveHere, surroundings } from "../../support/world.ts";

const REQUEST = "Please cancel my order";

test("with no policy, the demo's page offers to cancel an order, does so, and still escalates a double charge", async () => {
  const world = await surroundings({ env: { REDIS_URL: inject("redisUrl") } });
  const withOwnPolicy = await withShopIfDemo(loadConfig(world.env), { isDemo: true });
  writeFileSync(world.env.DESKHAND_CONFIG, "");
  const withRealData = await withShopIfDemo(loadConfig(world.env), { isDemo: false });
  for (const { policy } of [withOwnPolicy, withRealData]) {
    expect(policy.mcpServers).toEqual({});
    expect(demoPeople(policy.procedures)[0].examples).not.toContain(REQUEST);
  }

  const withShop = await withShopIfDemo(loadConfig(world.env), { isDemo: true });
  expect([withShop, isolated(withShop)].map(({ policy }) => policy.procedures.length)).toEqual([1, 0]);

  const { url } = await serveHere(world);
  const priya = visitor(url, "demo.customer:12345");
  async function say(text) {
    await priya.send({ text });
    await world.settled();
    return replyAsText((await priya.entries()).at(-1).body);
  }
  expect(await say(REQUEST)).toContain("Which order");
  await say("the desk lamp");
  expect(await say("yes")).toBe("Order 1044 (Desk lamp) is cancelled.");
  expect(await say("I've been charged twice, please refund immediately!")).toContain("support team");
  expect((await (await fetch(`${url}/demo/api`)).json()).people[0].examples).toContain(REQUEST);
});

test("with no policy, `procedures --demo` lists the demo's", { tags: ["long"] }, async () => {
  const { env } = await surroundings();
  writeFileSync(env.DESKHAND_CONFIG, "");
  expect((await runCommand(["procedures", "--demo"], env)).stdout).toMatch(/cancel_order.*yes/);
});
