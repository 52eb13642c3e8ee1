import { expect, test } from "vitest";
import { WEIGHTS } from "../../../mcp-servers/knowledge/answering/weights.ts";
import { readExamples } from "../../../mcp-servers/knowledge/fitting/questions.ts";
import { outcomeOf } from "../../../mcp-servers/knowledge/fitting/refit.ts";
import { fitWeights } from "../../../mcp-servers/knowledge/fitting/regression.ts";

const examples = await readExamples();

test("each question's pages exist, and one holds the words of its answer", () => {
  const mislabelled = examples.filter(({ library, pages, holds }) => {
    const found = library.pages.filter(({ path }) => pages.includes(path));
    const holdsAnswer = found.some(({ passages }) => passages.some(({ text }) => text.includes(holds)));
    return found.length !== pages.length || (pages.length > 0 && !holdsAnswer);
  });
  expect(mislabelled.map(({ text }) => text)).toEqual([]);
});

test("the saved weights still suit the questions that they were fitted to", () => {
  const outcomes = examples.map((example) => outcomeOf(example, WEIGHTS));
  const count = (name) => outcomes.filter((outcome) => outcome === name).length;
  const answerable = examples.filter(({ pages }) => pages.length > 0).length;
  expect(count("answered") / answerable).toBeGreaterThan(0.72);
  expect((count("wrong page") + count("wrong part")) / answerable).toBeLessThan(0.12);
  expect(count("rightly declined") / (examples.length - answerable)).toBeGreaterThan(0.78);
});

test("a fit finds the odds in its examples, and keeps the prior where they say nothing", () => {
  const choices = [true, true, true, false].map((isRight) => [
    { features: { seen: 1 }, isRight },
    { features: {}, isRight: !isRight },
  ]);
  const { seen, unseen } = fitWeights(["seen", "unseen"], choices, { unseen: 2 }, 0.001);
  expect(seen).toBeCloseTo(Math.log(3), 1);
  expect(unseen).toBe(2);
});
