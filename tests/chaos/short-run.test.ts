import { expect, test } from "vitest";
import { NOTHING_WRONG, runChaos } from "./chaos.ts";
import { ALL_AT_ONCE } from "./faults.ts";

test("under every fault at once, nothing is lost, doubled or out of order", {
  tags: ["long"],
}, async () => {
  const [result] = await runChaos("deskhand", "Redis", [{ ...ALL_AT_ONCE, threads: 8 }]);
  expect(result).toMatchObject({ ...NOTHING_WRONG, messages: 80, crashed: 0 });
  expect(result.killed).toBeGreaterThan(1);
});
