import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkAnswer } from "../../../graphs/support/checks/answer.ts";
import { figuresToKeep } from "../../../graphs/support/checks/figures.ts";
import { parseJson } from "../../../src/domain/text.ts";
import { outsideData } from "../../support/outside-data.ts";

const folder = outsideData("dialogues");
const READS = /^(?:get|find|list|calculate|think)/;

/** Each reply from before the conversation's first change, with what its turn would know. */
function repliesOf(messages) {
  const replies = [];
  const history = [];
  let earlier = [];
  let results = [];
  let figures = [];
  for (const { role, text, calls = [] } of messages) {
    if (calls.some(({ name }) => !READS.test(name))) break;
    if (role === "tool") results.push({ success: true, data: parseJson(text) ?? text });
    if (role === "user") {
      figures = figuresToKeep(results, figures);
      earlier = [...earlier, ...results];
      results = [];
      history.push({ role, text });
    }
    if (role !== "assistant" || calls.length > 0) continue;
    const words = (by) =>
      history
        .slice(-20)
        .flatMap((entry) => (entry.role === by ? entry.text : []))
        .join("\n");
    const evidence = {
      results,
      said: words("assistant"),
      asked: words("user"),
      tickets: [],
      customers: [],
      forStaff: false,
    };
    replies.push({ text, evidence, earlier, figures });
    history.push({ role, text: text.slice(0, 1200) });
  }
  return replies;
}

test.skipIf(!folder).each([
  ["the figures kept from earlier turns", ({ figures }) => ({ figures })],
  ["all earlier results", ({ earlier, evidence }) => ({ results: [...earlier, ...evidence.results] })],
])("95 in 100 of a real model's replies have no fault, given %s", (_, more) => {
  const lines = readFileSync(join(folder, "retail.jsonl"), "utf8").trim().split("\n");
  const replies = lines.flatMap((line) => repliesOf(JSON.parse(line)));
  const faults = replies.map((reply) => checkAnswer(reply.text, { ...reply.evidence, ...more(reply) }));
  const whole = faults.filter((found) => found.length === 0).length;
  expect(whole / replies.length).toBeGreaterThanOrEqual(0.95);
});
