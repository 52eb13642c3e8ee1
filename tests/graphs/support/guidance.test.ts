import { expect, test } from "vitest";
import { chooseGuidance } from "../../../graphs/support/model/guidance.ts";
import { guidanceSchema } from "../../../src/desk/policy/guidance.ts";
import { loadClassifier } from "../../../src/models/intents/classifier.ts";
import { terminalWorld } from "../../support/world.ts";

const classifier = loadClassifier();
const guidance = {
  returns: {
    when: { about: "returns and exchanges", phrases: ["Can I send it back?"] },
    text: "Returns are free for 45 days. Suggest an exchange first.",
  },
  leaving: { when: { topic: "change_plan.cancel" }, text: "Mention that a plan can be paused." },
  faults: { when: { intent: "report_problem" }, text: "Ask which version they run." },
};

function chosen(written, ...messages) {
  const message = messages.at(-1);
  const history = messages.slice(0, -1).map((text) => ({ kind: "message", text }));
  const conversation = { message, meanings: classifier.classify(message).intents, history };
  return chooseGuidance(guidanceSchema.parse(written), conversation, classifier).map(({ name }) => name);
}

test.each([
  [["These boots pinch, could they be exchanged?"], ["returns"]],
  [["I'd like to send this jacket back"], ["returns"]],
  [["Can you send me the manual?"], []],
  [["I want to end my subscription"], ["leaving"]],
  [["Please upgrade us to the bigger plan"], []],
  [["The app crashes when I log in"], ["faults"]],
  [["How do returns work?", "And how long have I got?"], ["returns"]],
  [
    ["How do returns and exchanges work?", "The app crashes when I log in"],
    ["faults", "returns"],
  ],
  [["How do returns work?", "one", "two", "three", "four", "five"], []],
])("%j is given %j", (messages, names) => {
  expect(chosen(guidance, ...messages)).toEqual(names);
});

test("a turn is given only as much as it has room for, the best fit first", () => {
  const entry = (about, length) => ({ when: { about }, text: "x".repeat(length) });
  const many = {
    a: entry("boots", 1900),
    b: entry("boots", 1900),
    c: entry("wet boots", 1900),
    d: entry("boots", 50),
  };
  expect(chosen(many, "my boots are wet")).toEqual(["c", "a", "d"]);
});

test.each([
  [{ text: "Be kind." }, /bot.instructions/],
  [{ when: {}, text: "Be kind." }, /bot.instructions/],
  [{ when: { topic: "refund" }, text: "Be kind." }, /billing_dispute.refund/],
  [{ when: { phrases: "can you help?" }, text: "Be kind." }, /names its subject/],
  [{ when: { about: "boots" }, text: "x".repeat(2001) }, /2000 characters/],
])("a mistake is named (%#)", (entry, message) => {
  expect(guidanceSchema.safeParse({ entry }).error.issues[0].message).toMatch(message);
});

test("guidance reaches the model and bears out its figures, and is never cited or quoted", async () => {
  const world = await terminalWorld({ withModel: true, policy: { guidance } });
  const answer = "You have 45 days.";
  const systemMessage = () => world.model.requests.at(-1).messages[0].content;
  world.model.unscripted = () => answer;
  const { reply, trace } = await world.ask(5, "How long do I have to return the boots?");
  expect(systemMessage()).toContain(guidance.returns.text);
  expect(systemMessage()).not.toContain(guidance.leaving.text);
  expect(reply[0].text).toBe(answer);
  expect(JSON.stringify(reply)).not.toMatch(/returns|exchange/i);
  expect(trace.find(({ node }) => node === "support").decision).toContain("guidance “returns”");

  expect((await world.ask(5, "How long do boots last in the snow?", "other")).text).not.toContain(answer);
  expect(systemMessage()).not.toContain("guidance");

  world.model.unscripted = () => ({ status: 400 });
  expect((await world.ask(5, "Are returns free?", "no model")).text).not.toMatch(/45 days|exchange first/);
});
