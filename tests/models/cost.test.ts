import { expect, test } from "vitest";
import { terminalWorld } from "../support/world.ts";

const QUESTION = "What is your policy on returns?";
const prices = {
  currency: "EUR",
  models: { "gpt-4.1-mini": { input: 2000, output: 10_000 }, old: { input: 1, output: 1 } },
};

test("a report prices input and output apart, and says what it cannot price", async () => {
  const world = await terminalWorld({ withModel: true, policy: { prices } });
  await world.rows(
    `insert into model_usage (day, model, calls, tokens, input_tokens, output_tokens) values
       (current_date - 2, 'gpt-4.1-mini', 1, 500, 0, 0), (current_date - 2, 'old', 1, 70, 0, 0), (current_date - 2, 'other', 1, 30, 20, 10)`,
  );
  for (const thread of ["a", "b"]) await world.ask("guest", QUESTION, thread);
  world.env.OPENAI_API_KEY = world.env.OPENAI_BASE_URL = undefined;
  await world.restart();

  for (const question of [
    "Model cost in the last 30 days",
    "How much did we spend on tokens in the last 30 days?",
  ]) {
    const { reply, text } = await world.ask("staff", question, question);
    expect(reply.find(({ type }) => type === "table")).toMatchObject({
      columns: ["model", "tokens", "calls", "cost", "currency", "unpriced_tokens"],
      rows: [
        ["gpt-4.1-mini", "720", "3", "0.6", "EUR", "500"],
        ["old", "70", "1", "", "EUR", "70"],
        ["other", "30", "1", "", "", "30"],
      ],
    });
    expect(text).toMatch(/no price for other, .*leaves out the unpriced tokens/s);
    expect(text).not.toContain("couldn't take");
  }
});
