import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { httpPlugin } from "../../support/fake-plugin.ts";
import { outsideData } from "../../support/outside-data.ts";
import { terminalWorld } from "../../support/world.ts";

const file = outsideData("dialogues/retail.jsonl");
const READS = /^(?:get|find|list|calculate|think)/;

/** A recorded conversation up to its first change, as what was asked, the model's steps and the tools' results. */
function turnsOf(messages) {
  const turns = [];
  for (const { role, text, calls = [] } of messages) {
    if (calls.some(({ name }) => !READS.test(name))) break;
    if (role === "user") turns.push({ text, steps: [], results: [] });
    else if (role === "tool") turns.at(-1).results.push(text);
    else if (calls.length === 0) turns.at(-1).answer = text;
    else
      turns.at(-1).steps.push({
        tools: calls.map((call) => ({
          name: `shop__${call.name}`,
          args: { account: JSON.stringify(call.arguments) },
        })),
      });
  }
  return turns.filter(({ answer }) => answer);
}

test.skipIf(!file)("95 in 100 of a real model's replies arrive whole", { tags: ["long"] }, async () => {
  const conversations = readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);
  const called = conversations.flat().flatMap(({ calls = [] }) => calls.map(({ name }) => name));
  const shop = await httpPlugin([...new Set(called)]);
  const tools = { "*": { access: "guest", read_only: true } };
  const world = await terminalWorld({
    withModel: true,
    policy: { mcpServers: { shop: { url: shop.url, tools } }, flood: { messages_a_minute: 1000 } },
  });
  const lost = [];
  const turns = conversations.flatMap((messages, thread) =>
    turnsOf(messages).map((turn) => ({ ...turn, thread })),
  );
  for (const { text, steps, results, answer, thread } of turns) {
    shop.results = results;
    // Asked to mend its answer, the model says the same again.
    world.model.unscripted = () => steps.shift() ?? answer;
    const { reply, trace } = await world.ask("guest", text, `recorded ${thread}`);
    if (!reply.some((part) => part.text === answer.trim()))
      lost.push(`${text}\n  ${trace.map(({ decision }) => decision).join("; ")}`);
  }
  expect(lost.length / turns.length, lost.join("\n")).toBeLessThanOrEqual(0.05);
});
