import { expect, test } from "vitest";
import { loadConfig } from "../../../src/app/config.ts";
import { withShopIfDemo } from "../../../src/app/demo-shop.ts";
import { demoPeople } from "../../../src/demo/examples.ts";
import { runCommand } from "../../support/command.ts";
import { surroundings } from "../../support/world.ts";

test("with no policy, in any folder, the demo cancels an order and still escalates a double charge", async () => {
  const { DATA_DIR, DATABASE_URL } = (await surroundings()).env;
  const { code, stdout } = await runCommand(["demo"], { DATA_DIR, DATABASE_URL });
  const [examples, procedure] = stdout.split("> Please cancel my order");
  expect(code).toBe(0);
  expect(examples).toMatch(/refund immediately!\s+[^>]*ticket #\d+/);
  expect(procedure).toMatch(/Which order.*Cancel order 1043.*Cancel order 1044.*1044 \(Desk lamp\) is cancelled/s);
});

test("only sample data with no policy gets the shop, and Priya's suggestion with it", async () => {
  const isSuggested = async (config, isDemo) => {
    const { policy } = await withShopIfDemo(config, { isDemo });
    return demoPeople(policy.procedures)[0].examples.includes("Please cancel my order");
  };
  const loaded = loadConfig({});
  const withPolicy = (text) => ({ ...loaded, policyFile: { ...loaded.policyFile, text } });
  expect(await isSuggested(withPolicy(""), true)).toBe(true);
  expect(await isSuggested(withPolicy(""), false)).toBe(false);
  expect(await isSuggested(withPolicy("bot: { name: Ada }"), true)).toBe(false);
});
