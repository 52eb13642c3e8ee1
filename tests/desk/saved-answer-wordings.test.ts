import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { isClearlyAnother, isSameQuestion, readSaved } from "../../mcp-servers/knowledge/saved/matching.ts";
import { readQuestion, termsOf } from "../../mcp-servers/knowledge/saved/reading.ts";
import { SavedAnswerSearch } from "../../mcp-servers/knowledge/saved/search.ts";
import { terminalWorld } from "../support/world.ts";

test.each([
  ["Do you ship to Norway?", "I live in Oslo. Do you deliver to Norway?", true],
  ["Do you ship to Norway?", "Do you ship to Sweden?", false],
  ["Do you ship to Norway?", "How much is shipping to Norway?", false],
  ["Do you ship to Norway?", "Do you ship from Norway?", false],
  ["How do I switch from monthly to annual billing?", "how do I change to yearly billing", true],
  [
    "How do I switch from monthly to annual billing?",
    "How do I switch from annual to monthly billing?",
    false,
  ],
  ["Can I get a refund after 30 days?", "Can I get a refund before 30 days?", false],
  ["Can I get a refund after 30 days?", "Can I get a refund after 90 days?", false],
  ["Do you integrate with Xero?", "hi, we use xero for our books. do you integrate with it? thanks", true],
  ["Do you integrate with Xero?", "We left Xero and use Sage. Do you integrate with it?", false],
  ["Do you integrate with Xero?", "does it work with xero?", true],
  ["How do I cancel my subscription?", "how do i end my subscription?", true],
  ["How do I cancel my subscription?", "when does my subscription end?", false],
  ["How long does a refund take?", "when will I get my refund?", true],
  ["Are you open on Saturday?", "Are you open on Monday?", false],
  ["Do you have a SOC 2 report?", "Is there a SOC2 report available?", true],
  ["Calendar sync is not working", "my calendar isn't syncing", true],
  ["Calendar sync is not working", "How do I sync my calendar?", false],
])("saved for %j, %j is the same question: %s", (question, asked, isSame) => {
  expect(isSameQuestion(question, "", asked)).toBe(isSame);
});

test.each([
  ["how do i put another person on our account", "how do I add a colleague", "Invite team members", false],
  ["How do I export my contacts?", "How do I export my invoices?", "Export invoices and contacts", true],
])("corrected for %j, %j under the heading %j is another question: %s", (question, asked, heading, is) => {
  expect(isClearlyAnother(readSaved(question, ""), readQuestion(asked), termsOf(heading))).toBe(is);
});

test("a like question gets the saved answer if it would get the corrected passage, or if an encoder agrees", async () => {
  const world = await terminalWorld();
  await world.ask("lead", "how do I add a user to my team?");
  const { reply } = await world.ask("lead", "correct: Ask your account manager.");
  await world.ask("lead", { text: "", press: reply.at(-1).buttons[0].press });
  const answerTo = async (text) => (await world.ask("guest", text, text)).text;
  expect(await answerTo("how do I invite a colleague?")).toContain("account manager");
  expect(await answerTo("how long is an invitation valid?")).toContain("7 days");
  expect(await answerTo("how do I remove a colleague?")).toContain("lose access");

  await world.ask("lead", "how long til a refund hits my card", "refund");
  const preview = await world.ask("lead", "correct: 2 days, as for Quinn & Daughters.", "refund");
  expect(preview.text).toContain("“Quinn & Daughters” in the answer looks like a customer's name");
  await world.ask("lead", { text: "", press: preview.reply.at(-1).buttons[0].press }, "refund");
  for (const text of [
    "how many days does a refund take",
    "when will i see my refund?",
    "refund was approved, when do I get the money back?",
  ])
    expect(await answerTo(text)).toContain("2 days");

  const nearIf = (words) => ({
    name: "fake",
    isReady: true,
    embed: async (texts) => texts.map((text) => (words.test(text) ? [1, 0] : [0, 1])),
  });
  const find = async (words, text) =>
    (await new SavedAnswerSearch(world.db, nearIf(words)).find(text)).answer;
  expect(await find(/user|colleague/, "how do I invite a colleague?")).not.toBeNull();
  expect(await find(/user/, "how do I invite a colleague?")).toBeNull();
  expect(await find(/user|colleague/, "how do I remove a colleague?")).toBeNull();
});

test.for([
  { file: "saved-answer-wordings.yaml", same: 50, other: 1 },
  { file: "corrected-answer-wordings.yaml", same: 21, other: 0 },
])(
  "the figures in docs/learning.md for $file, with no model",
  { tags: ["long"] },
  async ({ file, same, other }) => {
    const saved = parse(readFileSync(new URL(file, import.meta.url), "utf8"));
    const world = await terminalWorld();
    for (const { question, answer } of saved) {
      await world.ask("lead", question, question);
      const { reply } = await world.ask("lead", `correct: ${answer}`, question);
      await world.ask("lead", { text: "", press: reply.at(-1).buttons[0].press }, question);
    }
    const found = { itself: [], same: [], other: [] };
    for (const { question, answer, ...wordings } of saved)
      for (const [kind, texts] of Object.entries({ itself: [question], ...wordings }))
        for (const text of texts as string[]) {
          const said = (await world.ask("guest", text, `asked ${question} ${text}`)).text;
          if (said.includes(answer)) found[kind].push(text);
        }
    expect(found.itself).toHaveLength(saved.length);
    expect(found.same.length).toBeGreaterThanOrEqual(same);
    expect(found.other.length).toBeLessThanOrEqual(other);
  },
);
