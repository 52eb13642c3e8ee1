import { pino } from "pino";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/app/config.ts";
import { diagnose } from "../../src/app/doctor.ts";
import { callTool } from "../support/fake-model.ts";
import {
  DEEPSEEK,
  GEMINI,
  llamaCpp,
  OPENAI_REASONING,
  ollama,
  REASONING,
  refusal,
  SIGNATURE,
  STRICT_TEMPLATE,
  VLLM_WITHOUT_TOOLS,
} from "../support/fake-providers.ts";
import { silentLog } from "../support/servers.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { slackWorld, terminalWorld } from "../support/world.ts";

const QUESTION = "What is your policy on returns?";
const SEARCH = callTool("search_help", { query: "returns" });

test("a turn with a tool call is answered by each kind of server, and what it sent beside is not kept", async () => {
  const world = await terminalWorld({ withModel: true, env: { OPENAI_REASONING_EFFORT: "low" } });
  for (const [at, provider] of [GEMINI, DEEPSEEK, llamaCpp(8192), OPENAI_REASONING].entries()) {
    await world.restart();
    world.model.provider = provider;
    world.model.script(SEARCH, `<think>${REASONING}</think>Thirty days.`);
    const { text, trace } = await world.ask("staff", QUESTION, String(at));
    expect(text).toBe("Thirty days.");
    expect(JSON.stringify(trace).includes("reasoning_effort none")).toBe(provider === OPENAI_REASONING);
  }
  expect(world.model.requests[0].reasoning_effort).toBe("low");
  world.model.provider = STRICT_TEMPLATE;
  world.model.script("Thirty days.");
  expect((await world.ask("guest", "How do I download an invoice?", "strict")).text).toContain(
    "Thirty days.",
  );
  for (const hidden of [SIGNATURE, REASONING])
    expect(await tablesHolding(world, new RegExp(hidden))).toEqual([]);
});

test("a refusal is logged and traced, masked, and three degrade readiness until one is answered", async () => {
  const lines = [];
  const world = await slackWorld({
    withModel: true,
    log: pino({ level: "warn" }, { write: (line) => lines.push(line) }),
  });
  // The first step of each turn is answered, which must not hide that the second never is.
  world.model.provider = {
    refuse: ({ messages }) =>
      messages.at(-1).role === "tool" &&
      refusal(`Unfit result for "${messages.at(-3).content}" with test-model-key`, { code: "unfit" }),
  };
  world.model.unscripted = ({ messages }) => (messages.at(-1).role === "tool" ? "Thirty days." : SEARCH);
  for (let turn = 0; turn < 3; turn++) {
    expect((await world.readiness()).checks.model).toBe("ok");
    await world.dm("USTAFF", QUESTION);
  }
  const { status, checks } = await world.readiness();
  expect([status, checks.model]).toEqual([
    "degraded",
    expect.stringMatching(/^the model server refused the request, 3 times/),
  ]);
  expect(world.model.requests).toHaveLength(3);

  const reason = '(400, unfit): Unfit result for "[…]?" with […]';
  expect(lines.map((line) => JSON.parse(line).error).filter(Boolean)).toEqual(
    Array(3).fill(expect.stringContaining(reason)),
  );
  expect(await tablesHolding(world, /Unfit result for/)).toContain("public.turns");
  expect(await tablesHolding(world, /test-model-key/)).toEqual([]);

  world.model.provider = {};
  await world.dm("USTAFF", QUESTION);
  expect((await world.readiness()).checks.model).toBe("ok");
});

test("doctor calls a tool in two steps with the real tools, asks for JSON, and gives the server's reason", async () => {
  const world = await terminalWorld({ withModel: true });
  const examine = async (provider) => {
    world.model.provider = provider;
    const findings = await diagnose(loadConfig(world.env), "real", silentLog);
    return findings
      .filter(({ what }) => what.startsWith("model"))
      .map(({ what, problem }) => problem ?? `ok ${what}`);
  };
  const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

  expect(await examine({})).toEqual(like(/called no tool/, /^ok.*structured/));
  const bland = world.model.unscripted;
  world.model.unscripted = (request) =>
    request.tools && request.messages.at(-1).role === "user" ? SEARCH : bland(request);
  expect(await examine(GEMINI)).toEqual(like(/^ok/, /^ok/, /^ok.*no arguments/));
  const [, second] = world.model.requests.slice(-3);
  expect(second.messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "tool"]);
  expect(second.tools.map((tool) => tool.function.name)).toEqual(
    expect.arrayContaining(["get_customer", "analyse_data"]),
  );

  expect(await examine(VLLM_WITHOUT_TOOLS)).toEqual(like(/400.*--enable-auto-tool-choice/, /^ok/));
  expect(await examine(ollama(2048))).toContainEqual(
    expect.stringMatching(/^the server read only 2048.*OLLAMA_CONTEXT_LENGTH/),
  );
  expect(
    await examine({ refuse: () => refusal("That model was retired", {}, 404), listing: GEMINI.listing }),
  ).toEqual(like(/OPENAI_MODEL.*retired/, /retired/, /does not list gpt-4.1-mini/));
});
