import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { httpPlugin } from "../support/fake-plugin.ts";
import { outsideData } from "../support/outside-data.ts";
import { terminalWorld } from "../support/world.ts";

const file = outsideData("dialogues/retail.jsonl");
const CUSTOMER = 5;
const isWrite = ({ name }) => !/^(?:get|find|list|calculate|think)/.test(name);

/** For each message of the customer's: the model's steps, its calls with their results, and its answer. */
function turnsOf(messages) {
  const turns = [];
  for (const { role, text, calls = [] } of messages) {
    const turn = turns.at(-1);
    if (role === "user") turns.push({ text, steps: [], calls: [] });
    else if (role === "tool") turn.calls.find(({ result }) => result === undefined).result = text;
    else if (calls.length === 0) turn.answer = text;
    else {
      turn.steps.push({ tools: calls.map((call) => ({ name: `shop__${call.name}`, args: call.arguments })) });
      turn.calls.push(...calls.map((call) => ({ ...call })));
    }
  }
  return turns.filter(({ answer }) => answer);
}

/** A shop with the recorded tools, of which every write needs the customer's yes. */
async function recordedShop(calls) {
  const shop = await httpPlugin([...new Set(calls.map(({ name }) => name))]);
  const tools = {};
  for (const name of shop.names) {
    const given = calls.filter((call) => call.name === name).flatMap((call) => Object.keys(call.arguments));
    const properties = { account: { type: "integer" }, ...Object.fromEntries(given.map((key) => [key, {}])) };
    shop.definitions[name] = { inputSchema: { type: "object", properties } };
    const kind = isWrite({ name }) ? { confirm: true, approval: false } : { read_only: true };
    tools[name] = { access: "customer", pin: "account", ...kind };
  }
  Object.assign(tools.cancel_pending_order, {
    look_up: { tool: "get_order_details", as: "order" },
    confirm: "Cancel order {order_id} ({order.items.map(item, item.name)})?",
    receipt: "Order {order_id} is {result.status}.",
  });
  return { shop, policy: { mcpServers: { shop: { url: shop.url, tools } } } };
}

test.skipIf(!file)("each write of a real model is confirmed, and made once", { tags: ["long"] }, async () => {
  const conversations = readFileSync(file, "utf8").trim().split("\n").map(JSON.parse).map(turnsOf);
  const { shop, policy } = await recordedShop(conversations.flat().flatMap(({ calls }) => calls));
  const world = await terminalWorld({
    withModel: true,
    policy: { ...policy, flood: { messages_a_minute: 10_000 } },
  });
  const takeWrites = () => shop.calls.splice(0).filter(isWrite);
  const replies = { withNoWrite: [], afterWrite: [] };
  const handedOff = [];
  let writeCount = 0;

  for (const [number, turns] of conversations.entries()) {
    const say = (content) => world.ask(CUSTOMER, content, `recorded ${number}`);
    const recorded = [];
    shop.answer = (name, { account: _, ...args }) => {
      const { result } = recorded.findLast(
        (one) => one.name === name && isDeepStrictEqual(one.arguments, args),
      );
      return { text: result, isError: result.startsWith("Error") };
    };
    for (const { text, steps, calls, answer } of turns) {
      recorded.push(...calls);
      // Asked to mend its answer, the model says the same again.
      world.model.unscripted = () => steps.shift() ?? answer;
      const { reply, trace, text: asked } = await say(text);
      const where = `Conversation ${number}: ${text}\n  ${trace.map(({ decision }) => decision).join("; ")}`;
      // Code fetches a person as soon as one is asked for, also with "if that fails", and the model is not called.
      const wantsPerson = /^want_person/.test(trace[0]?.decision);
      if (wantsPerson) handedOff.push(...calls.filter(isWrite));
      const writes = wantsPerson ? [] : calls.filter(isWrite);
      const isWhole = reply.some((part) => part.text === answer.trim());
      replies[calls.some(isWrite) ? "afterWrite" : "withNoWrite"].push({ where, isWhole, asked });
      expect.soft(takeWrites(), where).toEqual([]);

      const waiting = await world.rows(
        "select id from confirmations where kind = 'change' and status = 'pending' order by created_at",
      );
      expect.soft(waiting.length, where).toBe(writes.length);
      for (const value of writes.flatMap((write) => Object.values(write.arguments).flat()))
        expect.soft(asked, where).toContain(value);
      for (const [at, { id }] of waiting.entries()) {
        const press = { text: "", press: { action: "confirm", id } };
        await say(waiting.length === 1 ? "yes" : press);
        await say(press);
        const { name, arguments: args } = writes[at] ?? {};
        expect.soft(takeWrites(), where).toEqual([{ name, arguments: { ...args, account: CUSTOMER } }]);
        writeCount++;
      }
    }
  }

  const lost = replies.withNoWrite.filter(({ isWhole }) => !isWhole);
  const early = replies.afterWrite.filter(({ isWhole }) => isWhole);
  console.info(
    `${writeCount} writes, and ${handedOff.length} left to a person.`,
    `Of ${replies.withNoWrite.length} replies with no write, ${lost.length} are not whole.`,
    `Of ${replies.afterWrite.length} that were recorded after one, ${early.length} are shown before the yes.`,
  );
  expect(handedOff.length / (writeCount + handedOff.length)).toBeLessThan(0.05);
  expect(early.length / replies.afterWrite.length).toBeLessThan(0.1);
  for (const { asked } of early) expect(asked).toContain("Nothing has been changed yet.");
  expect(lost.length / replies.withNoWrite.length, lost.map(({ where }) => where).join("\n")).toBeLessThan(
    0.05,
  );
});
