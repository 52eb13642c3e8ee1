import { expect, test, vi } from "vitest";
import { terminalWorld } from "../support/world.ts";

const QUESTION = "What is your policy on returns?";
const ASKED_BACK = "Which month do you mean?";
const PLAN = JSON.stringify({ verdict: "clarify", kind: "why", question: "", say: ASKED_BACK, steps: [] });
const modelNote = ({ trace }) => trace.find(({ node }) => node === "support").model;

test("planning a report uses the cheap model, and steps down to JSON mode for good where a schema is refused", async () => {
  const world = await terminalWorld({ withModel: true, env: { OPENAI_ROUTER_MODEL: "cheap" } });
  world.model.script({ routing: { status: 400 } }, { routing: PLAN }, { routing: PLAN });
  for (const thread of ["a", "b"])
    expect((await world.ask("staff", "Why did ticket volume go up?", thread)).text).toBe(ASKED_BACK);
  await world.ask("guest", QUESTION, "c");
  expect(world.model.requests.map(({ model, response_format }) => [model, response_format?.type])).toEqual([
    ["cheap", "json_schema"],
    ["cheap", "json_object"],
    ["cheap", "json_object"],
    ["gpt-4.1-mini", undefined],
  ]);
});

test("after three outages in a row the circuit opens, and the model is later tried again", async () => {
  const world = await terminalWorld({ withModel: true });
  world.model.script(...Array(3).fill({ status: 401 }), "It is good to hear from you.");
  for (let turn = 0; turn < 3; turn++) await world.ask("guest", QUESTION);
  expect(modelNote(await world.ask("guest", QUESTION))).toContain("circuit open");
  expect(world.model.requests).toHaveLength(3);

  const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 31_000);
  const later = await world.ask("guest", QUESTION).finally(() => clock.mockRestore());
  expect(later.text).toBe("It is good to hear from you.");
});

test("the day's tokens are counted across restarts, and past the cap the bot goes on without the model", async () => {
  const world = await terminalWorld({ withModel: true, env: { OPENAI_DAILY_TOKENS: "200" } });
  for (let turn = 0; turn < 2; turn++) await world.ask("guest", QUESTION);
  await world.restart();
  expect(modelNote(await world.ask("guest", QUESTION))).toContain("OPENAI_DAILY_TOKENS");
  expect(await world.rows("select calls, tokens::int from model_usage")).toEqual([{ calls: 2, tokens: 220 }]);
});
