import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { isSameQuestion } from "../../mcp-servers/knowledge/saved/matching.ts";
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
  ["Are you open on Saturday?", "Are you open on Monday?", false],
  ["Do you have a SOC 2 report?", "Is there a SOC2 report available?", true],
  ["Calendar sync is not working", "my calendar isn't syncing", true],
  ["Calendar sync is not working", "How do I sync my calendar?", false],
])("saved for %j, %j is the same question: %s", (question, asked, isSame) => {
  expect(isSameQuestion(question, "", asked)).toBe(isSame);
});

test("the figures in docs/learning.md, with no model", { tags: ["long"] }, async () => {
  const saved = parse(readFileSync(new URL("saved-answer-wordings.yaml", import.meta.url), "utf8"));
  const world = await terminalWorld();
  for (const { question, answer } of saved) {
    await world.ask("lead", question, question);
    const { reply } = await world.ask("lead", `correct: ${answer}`, question);
    await world.ask("lead", { text: "", press: reply.at(-1).buttons[0].press }, question);
  }
  const search = new SavedAnswerSearch(world.db);
  const found = { itself: [], same: [], near: [], other: [] };
  for (const { question, answer, ...wordings } of saved)
    for (const [kind, texts] of Object.entries({ itself: [question], ...wordings }))
      for (const text of texts as string[]) {
        const said = (await world.ask("guest", text, `asked ${question} ${text}`)).text;
        const { near } = await search.find(text);
        if (said.includes(answer)) found[kind].push(text);
        else if (kind === "same" && near.some((passage) => passage.text === answer)) found.near.push(text);
      }
  expect(found.itself).toHaveLength(saved.length);
  expect(found.same.length).toBeGreaterThanOrEqual(47);
  expect(found.same.length + found.near.length).toBeGreaterThanOrEqual(59);
  expect(found.other).toEqual([]);
});
