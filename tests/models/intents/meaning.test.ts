import { expect, test } from "vitest";
import { STRANGER } from "../../../graphs/support/memory.ts";
import { isPlain } from "../../../graphs/support/understand/plain.ts";
import { understand } from "../../../graphs/support/understand/read.ts";
import { NO_CONTEXT } from "../../../src/domain/acts.ts";
import { loadClassifier } from "../../../src/models/intents/classifier.ts";
import { LABELS } from "../../../src/models/intents/labels.ts";

let opinion = [];
const classifier = loadClassifier(undefined, async () => opinion);

/** Reads a text of which the encoder holds that it has this label, or else is a question. */
function reading(text, label, chance, more = {}) {
  const chances = { "question.general": 1 - chance, [label]: chance, ...more };
  opinion = LABELS.map(({ section, heading }) => chances[`${section}.${heading}`] ?? 1e-6);
  opinion.push(more.nonsense ?? 0);
  return understand({ text }, { ...NO_CONTEXT, about: STRANGER }, classifier);
}

const FOREIGN = "соедините пожалуйста";
const LONG = "спасибо большое, однако приложение по-прежнему не открывается у всей нашей команды";

test.each([
  ["a fault is reported", FOREIGN, "report_problem.fault", 0.9, "report"],
  ["a person is called", FOREIGN, "human.request", 0.9, "want_person"],
  ["in doubt nobody is called", FOREIGN, "human.request", 0.45, "ask"],
  ["brief thanks are thanks", FOREIGN, "small_talk.thanks", 0.95, "chatter"],
  ["long thanks may hold a request", LONG, "small_talk.thanks", 0.95, "ask"],
  ["other small talk is not believed", FOREIGN, "small_talk.acknowledge", 0.99, "ask"],
  [
    "names hide no plain request",
    "charged twice Zxqvor Blimpton GmbH Wuppertal",
    "small_talk.chat",
    0.9,
    "dispute",
  ],
  [
    "no call for a person is taken away",
    "anyone real around to help me with this",
    "question.general",
    1,
    "want_person",
  ],
  ["plain English outweighs it", "I was charged twice this month", "small_talk.thanks", 0.9, "dispute"],
  [
    "it does not undo a denial",
    "I wasn't charged twice. How do I export my data?",
    "billing_dispute.double_charge",
    0.99,
    "ask",
  ],
])("by meaning, %s", async (_, text, label, chance, type) => {
  expect((await reading(text, label, chance)).acts.map((act) => act.type)).toEqual([type]);
});

test.each([["aside.denial"], ["nonsense"]])("nobody is called at a hint of %s", async (hint) => {
  expect((await reading(FOREIGN, "human.request", 0.8, { [hint]: 0.15 })).acts).toMatchObject([
    { type: "ask" },
  ]);
});

test.each([
  ["Turns out I wasn't billed twice after all", "billing_dispute.double_charge"],
  ["thank you", "report_problem.fault"],
  ["I do not want to talk to a person, just tell me how to export", "human.request"],
  ["please don't transfer me to an agent", "human.request"],
])("the encoder does not overturn the words of %j", async (text, label) => {
  const types = (await reading(text, label, 0.9999)).acts.map(({ type }) => type);
  expect(types.filter((type) => !["ask", "chatter", "answer", "solved"].includes(type))).toEqual([]);
});

test("meaning alone is never sure enough to close a ticket unasked", async () => {
  const { acts } = await reading(FOREIGN, "ticket_status.close", 0.999);
  expect(acts).toMatchObject([{ type: "solved", confidence: expect.toSatisfy((one) => one < 0.7) }]);
});

test.each([
  ["human.request", true],
  ["billing_dispute.double_charge", false],
  ["small_talk.thanks", false],
])("with a chat model, code acts at once on %s in another language: %s", async (label, isForCode) => {
  const setting = { hasHistory: false, followsQuestion: false, hasPlugins: false };
  expect(isPlain(await reading(FOREIGN, label, 0.99), STRANGER, setting)).toBe(isForCode);
});
