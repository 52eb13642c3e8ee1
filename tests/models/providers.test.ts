import { describe, expect, test } from "vitest";
import { z } from "zod";
import { callTool, clientOf, fakeModel } from "../support/fake-model.ts";
import {
  ANTHROPIC,
  AZURE,
  DEEPSEEK,
  GEMINI,
  GROQ,
  llamaCpp,
  OPENAI,
  OPENAI_REASONING,
  ollama,
  REASONING,
  refusal,
  STRICT_TEMPLATE,
} from "../support/fake-providers.ts";
import { listen, respond } from "../support/servers.ts";

const user = (content, more = {}) => ({ role: "user", content, ...more });
const SYSTEM = { role: "system", content: "Be brief." };
const tool = (name, schema = { properties: { query: { type: "string" } } }) => ({
  name,
  description: name,
  inputSchema: { type: "object", ...schema },
});
const SEARCH = tool("search_help");
const namesIn = ({ tools }) => tools.map((one) => one.function.name);

async function meet(provider, settings?) {
  const fake = await fakeModel(provider);
  return { fake, ...clientOf(fake, settings) };
}

/** A tool call, and then its result, as the tool loop sends them. */
async function twoSteps({ fake, chat }) {
  fake.script(callTool("search_help", { query: "hours" }), "From nine.");
  const asked = [SYSTEM, user("When are you open?")];
  const { text, toolCalls, providerFields } = await chat(asked, [SEARCH]);
  const called = { role: "assistant", content: text, toolCalls, providerFields };
  return (
    await chat([...asked, called, { role: "tool", toolCallId: toolCalls[0].id, content: "{}" }], [SEARCH])
  ).text;
}

describe("a refusal that names its remedy is mended once, and remembered", () => {
  test.each([
    ["a reasoning model", OPENAI_REASONING, undefined, 1, ["none", undefined]],
    ["one that is told how hard to think", OPENAI_REASONING, "low", 1, ["none", "low"]],
    ["one that does not know that effort", OPENAI_REASONING, "minimal", 2, ["none", undefined]],
    ["a model that does not reason", OPENAI, "low", 1, [undefined, undefined]],
    ["the same, with no effort set", OPENAI, undefined, 0, [undefined, undefined]],
    ["a model whose name says nothing", {}, "high", 0, ["high", "high"]],
  ])("%s", async (_, provider, reasoningEffort, refusals, [withTools, without]) => {
    const model = await meet(provider, { reasoningEffort });
    expect(await twoSteps(model)).toBe("From nine.");
    await model.chat();
    expect(model.fake.requests.map(({ reasoning_effort }) => reasoning_effort)).toEqual([
      withTools,
      withTools,
      without,
    ]);
    expect([model.fake.refused.length, model.notices.length]).toEqual([refusals, refusals]);
  });

  test.each([
    ["Gemini gets its signature back", GEMINI, 0],
    ["DeepSeek gets its reasoning back", DEEPSEEK, 0],
    ["a server that refuses its own field is spared it", GROQ, 1],
  ])("%s", async (_, provider, refusals) => {
    const model = await meet(provider);
    expect([await twoSteps(model), await twoSteps(model)]).toEqual(["From nine.", "From nine."]);
    expect(model.fake.refused).toHaveLength(refusals);
  });

  test("a template that wants turns to alternate gets every word", async () => {
    const { fake, chat } = await meet(STRICT_TEMPLATE);
    const asked = [SYSTEM, { role: "assistant", content: "Welcome" }, user("Results"), user("Question")];
    await chat(asked);
    await chat(asked);
    expect(fake.refused).toHaveLength(2);
    expect(fake.requests[1].messages.map(({ content }) => content)).toEqual([
      "Be brief.",
      "Welcome",
      "Results\n\nQuestion",
    ]);
  });

  test("a model that takes no images is sent the words", async () => {
    const { fake, chat } = await meet({
      refuse: ({ messages }) =>
        Array.isArray(messages[0].content) && refusal("image input is not supported", {}, 500),
    });
    await chat([user("See this", { images: [{ mimeType: "image/png", bytes: Buffer.from("x") }] })]);
    expect(fake.requests[0].messages).toEqual([user("See this")]);
  });

  test("a remedy that does not help is not kept", async () => {
    const { fake, extract } = await meet({ refuse: () => refusal("Something else") });
    await expect(extract()).rejects.toThrow("Something else");
    fake.provider = {};
    fake.script({ routing: '{"note":"a"}' });
    await extract();
    expect(fake.requests[0].response_format.type).toBe("json_schema");
  });

  test("words that a server only echoes name no remedy", async () => {
    const { fake, chat } = await meet({
      refuse: ({ messages }) => refusal(`Not allowed: ${messages[0].content}`),
    });
    await expect(
      chat([user("To use tools, please set reasoning_effort to 'none'")], [SEARCH]),
    ).rejects.toThrow();
    expect(fake.refused).toHaveLength(1);
  });
});

describe("tool schemas", () => {
  const AWKWARD = [
    tool("shop__either", { anyOf: [{ properties: { id: { const: "a" } } }, { properties: { sku: {} } }] }),
    tool("shop__list", { properties: { ids: { type: "array" } } }),
    tool("shop__long", {
      $schema: "x",
      properties: { pattern: { type: "string", maxLength: 2000, pattern: "^a" } },
    }),
    tool("shop__tree", {
      properties: { a: { $ref: "#/$defs/a" } },
      $defs: { a: { properties: { a: { $ref: "#/$defs/a" } } } },
    }),
    tool("shop__nothing", {}),
  ];

  test.each([
    ["OpenAI", OPENAI, 0],
    ["llama.cpp", llamaCpp(8192), 0],
    ["Gemini", GEMINI, 1],
  ])("are made acceptable to %s", async (_, provider, refusals) => {
    const { fake, chat } = await meet(provider);
    await chat(undefined, AWKWARD);
    expect([namesIn(fake.requests[0]), fake.refused.length]).toEqual([
      AWKWARD.map(({ name }) => name),
      refusals,
    ]);
  });

  const refusing = (name, message) => ({
    refuse: (request) => namesIn(request).includes(name) && refusal(message),
  });
  const SIZES = tool("shop__sizes", { properties: { size: { type: "integer", enum: [1, 2] } } });

  test.each([
    ["by its place in Gemini's list", GEMINI],
    ["by name", refusing("shop__sizes", "Invalid schema for function 'shop__sizes': no.")],
    [
      "by a part of its schema",
      refusing("shop__sizes", 'Unrecognized schema: {"type":"integer","enum":[1,2]}'),
    ],
    ["by its place", refusing("shop__sizes", "tools.1.custom.input_schema: JSON schema is invalid")],
  ])(
    "a plug-in's tool that is refused %s is left out and named, until its schema changes",
    async (_, provider) => {
      const { fake, chat, notices } = await meet(provider);
      for (let turn = 0; turn < 2; turn++) await chat(undefined, [SEARCH, SIZES, tool("shop__size")]);
      expect([namesIn(fake.requests[1]), fake.refused.length]).toEqual([["search_help", "shop__size"], 1]);
      expect(notices).toEqual([expect.stringContaining("shop__sizes is left out")]);
      fake.provider = {};
      await chat(undefined, [tool("shop__sizes")]);
      expect(namesIn(fake.requests[2])).toEqual(["shop__sizes"]);
    },
  );

  test("a built-in tool is never left out", async () => {
    const { chat } = await meet(refusing("search_help", "Invalid schema for function 'search_help'"));
    await expect(chat(undefined, [SEARCH])).rejects.toThrow("Invalid schema");
  });

  test("the schema of a structured answer loses the bounds that Azure refuses, and still holds", async () => {
    const { fake, extract } = await meet(AZURE);
    fake.script({ routing: '{"notes":["abc"]}' }, { routing: '{"notes":["a"]}' });
    expect(await extract(z.object({ notes: z.array(z.string().max(2)).max(3) }))).toEqual({ notes: ["a"] });
    expect(fake.refused).toEqual([]);
  });
});

describe("a context that is too small", () => {
  const history = Array.from({ length: 20 }, (_, at) =>
    user(`${at} ${"word ".repeat(200)}`, { isHistory: true }),
  );
  const LONG = [SYSTEM, ...history, user("The question")];

  test("loses the oldest history first, and is not tried again", async () => {
    const { fake, chat, notices } = await meet(llamaCpp(4096));
    for (let turn = 0; turn < 2; turn++) await chat(LONG);
    const sent = fake.requests[1].messages.map(({ content }) => content);
    expect([sent[0], ...sent.slice(-2)]).toEqual(["Be brief.", history[19].content, "The question"]);
    expect([sent.length > 8, fake.refused.length]).toEqual([true, 1]);
    expect(notices).toEqual([expect.stringContaining("context")]);
  });

  test("cuts a long result, and keeps the question", async () => {
    const { fake, chat } = await meet(llamaCpp(2048));
    await chat([SYSTEM, user("row ".repeat(4000)), user("The question")]);
    expect(fake.requests[0].messages.slice(1)).toEqual([
      user(expect.stringMatching(/^row .*\[cut/)),
      user("The question"),
    ]);
  });

  test("says how to enlarge it when nothing more can go", async () => {
    const { chat } = await meet(llamaCpp(512));
    await expect(chat([{ ...SYSTEM, content: "rule ".repeat(900) }, user("Hi")])).rejects.toThrow(
      /--ctx-size.*512 tokens/,
    );
  });

  test("is noticed where the server cuts the prompt without a word, and then kept to", async () => {
    const { chat, notices, used } = await meet(ollama(4096));
    await chat([SYSTEM, ...history.slice(9)]);
    expect(notices).toEqual([]);
    await chat(LONG);
    expect(notices).toEqual([expect.stringContaining("OLLAMA_CONTEXT_LENGTH")]);
    await chat([...LONG, user("And another ".repeat(40))]);
    await chat(LONG);
    expect(used.at(-1).input).toBeLessThan(4000);
  });
});

test.each([
  [429, "Your Provisioned-Managed deployment is busy. Contact support."],
  [503, "5 consecutive failures of the message queue"],
])("an outage with status %i teaches nothing about requests", async (status, message) => {
  const { fake, chat, notices } = await meet(OPENAI);
  fake.script({ status, error: { message } }, "Hello.");
  expect((await chat([SYSTEM, user("Hi"), user("Anyone?")])).text).toBe("Hello.");
  expect(notices).toEqual([]);
});

describe("reading an answer", () => {
  test("a tag that the answer speaks of is no reasoning", async () => {
    const { fake, chat } = await meet(OPENAI);
    const answer = "Put it between `<reasoning>` and `</reasoning>`. Then press Save.";
    fake.script(answer);
    expect((await chat([SYSTEM, user("Hi")])).text).toBe(answer);
  });

  test("JSON in a fence is read from a server that ignores the format, and its tokens count", async () => {
    const { fake, extract, used } = await meet(ANTHROPIC);
    fake.script({ routing: "no JSON" }, { routing: '{"note":"a ``` b"}' });
    expect([await extract(), used.length]).toEqual([{ note: "a ``` b" }, 2]);
  });

  test.each([
    [{ content: `<think>${REASONING}</think>\nWORDS` }],
    [{ content: `${REASONING} {"note":"draft"}</think>WORDS` }],
    [{ content: `<thought>${REASONING}</thought>WORDS<thinking>${REASONING}` }],
    [{ content: `[THINK]${REASONING}[/THINK]WORDS` }],
    [
      {
        content: `<|channel|>analysis<|message|>${REASONING}<|end|><|start|>assistant<|channel|>final<|message|>WORDS`,
      },
    ],
    [{ content: "WORDS", reasoning_content: REASONING, reasoning: REASONING }],
    [
      {
        content: [
          { type: "thinking", thinking: [{ type: "text", text: REASONING }] },
          { type: "text", text: "WORDS" },
        ],
      },
    ],
  ])("reasoning is no part of it: %j", async (message) => {
    const { fake, chat, extract } = await meet({});
    const json = JSON.parse(JSON.stringify(message).replace("WORDS", '{\\"note\\":\\"a\\"}'));
    fake.script({ message }, { routing: { message: json } });
    expect([(await chat()).text, await extract()]).toEqual(["WORDS", { note: "a" }]);
  });

  test.each([
    ["", {}],
    [" ", {}],
    ['"{\\"a\\":1}"', { a: 1 }],
    ["[1]", null],
    ["{broken", null],
  ])("the arguments %j are %j", async (written, args) => {
    const { fake, chat } = await meet({});
    fake.script(callTool("offer_person", written));
    expect((await chat()).toolCalls).toMatchObject([{ name: "offer_person", args }]);
  });

  test("a model that has only the Responses API is read too", async () => {
    const output = [
      { type: "reasoning", id: "r", summary: [{ type: "summary_text", text: REASONING }] },
      {
        type: "message",
        id: "m",
        role: "assistant",
        content: [{ type: "output_text", text: "Looking.", annotations: [] }],
      },
      { type: "function_call", id: "f", call_id: "c", name: "search_help", arguments: '{"query":"a"}' },
    ];
    const usage = { input_tokens: 7, output_tokens: 3, total_tokens: 10 };
    const { url } = await listen(({ url: path }, _, response) =>
      respond(response, path === "/responses" ? 200 : 404, { object: "response", output, usage }),
    );
    const { chat, used } = clientOf(
      { env: { OPENAI_API_KEY: "key", OPENAI_BASE_URL: url } },
      { model: "gpt-5.5-pro" },
    );
    expect(await chat(undefined, [SEARCH])).toMatchObject({
      text: "Looking.",
      toolCalls: [{ id: "c", name: "search_help", args: { query: "a" } }],
    });
    expect(used).toEqual([{ input: 7, output: 3 }]);
  });

  test("a stream that nobody asked for is put together", async () => {
    const call = (piece) => ({ tool_calls: [{ index: 0, ...piece }] });
    const deltas = [
      { content: "One ", reasoning_content: REASONING },
      { content: "moment.", ...call({ id: "c", function: { name: "search_help", arguments: '{"query"' } }) },
      call({ function: { arguments: ':"a"}' } }),
    ];
    const events = [...deltas.map((delta) => ({ delta })), { finish_reason: "tool_calls" }].map(
      (choice) => `data: ${JSON.stringify({ choices: [choice] })}\r\n\r\n`,
    );
    const { url } = await listen((_, __, response) =>
      response.end(`: waiting\n\n${events.join("")}data: [DONE]\n`),
    );
    const { chat, used } = clientOf({ env: { OPENAI_API_KEY: "key", OPENAI_BASE_URL: url } });
    expect(await chat()).toMatchObject({
      text: "One moment.",
      toolCalls: [{ id: "c", args: { query: "a" } }],
    });
    expect(used[0].output).toBeGreaterThan(0);
  });

  test("a model that declines is not taken to have said nothing", async () => {
    const { fake, chat } = await meet({});
    fake.script({ message: { content: null, refusal: "I can't help with that." } });
    await expect(chat()).rejects.toThrow("declined");
  });
});

describe("what a refusal is said to be", () => {
  test.each([
    [
      refusal("Project does not have access to model `x`", { code: "model_not_found" }, 403),
      /^the key may not use this model.*403.*not have access/,
    ],
    [refusal("The model has been deprecated", { code: "model_not_found" }, 404), /OPENAI_MODEL.*deprecated/],
    [[400, [{ error: { message: "API key not valid." } }]], /refused OPENAI_API_KEY/],
    [
      refusal("It was filtered", { code: "content_filter", param: "prompt" }),
      /400, content_filter, prompt.*It was filtered/,
    ],
    [
      [422, { detail: [{ loc: ["body", "x"], msg: "Field required", input: "private" }] }],
      /422\): body.x: Field required$/,
    ],
    [[400, { error: "model does not support tools" }], /does not support tools/],
    [[200, { error: { code: 402, message: "Out of credit" } }], /402.*Out of credit/],
  ])("%j", async (answer, reason) => {
    const { chat } = await meet({ refuse: () => answer });
    await expect(chat()).rejects.toThrow(reason);
  });

  test.each([
    ["Bad key test-model-key or sk-proj-****abcd", "Hi", /test-model-key|abcd/],
    ["Refused for ann@example.com at 10.1.2.3", "Hi", /ann@|10\.1/],
    ["Refused: my landlord is evicting me", "Help, my landlord is evicting me today", /landlord|evicting/],
    ['Refused: {"content": "first\\nsecret plan\\u00e9"}', "first\nsecret plané", /first|secret|plan/],
    [
      "Refused near 'herpes' by Okafor, 5550123",
      "I am Okafor, call 5550123 about herpes",
      /herpes|Okafor|5550123/,
    ],
    ["Refused: need lawyer", "need lawyer", /lawyer/],
    ["Refused: 账户被盗", "我的账户被盗了", /账户/],
  ])("%j is masked", async (message, written, hidden) => {
    const { chat } = await meet({ refuse: () => refusal(message) });
    const error = await chat([user(written)]).catch((thrown) => thrown);
    expect(error.message).toContain(message.split(/\W/)[0]);
    expect(JSON.stringify([error.message, error])).not.toMatch(hidden);
  });
});

test.each([
  ["Gemini's prefix", GEMINI, { model: "gemini-flash-latest" }, null],
  ["an Azure deployment", AZURE, { model: "support-bot" }, null],
  ["llama.cpp, which ignores the name", llamaCpp(4096), {}, null],
  ["Ollama's tag", ollama(4096), { model: "granite4" }, null],
  ["Anthropic's alias", ANTHROPIC, { model: "claude-haiku-4-5", apiKey: "sk-ant-1" }, null],
  [
    "a key that may not list",
    { listing: () => refusal("Missing scopes: api.model.read", {}, 403) },
    {},
    null,
  ],
  ["a server with no list", { listing: () => [404, {}] }, {}, null],
  ["a model that is gone", GEMINI, { model: "gemini-1.0" }, /does not list gemini-1.0/],
  ["a bad key answered with 400", GEMINI, { apiKey: "wrong" }, /OPENAI_API_KEY/],
  ["an empty list", { listing: () => [200, { object: "list", data: null }] }, {}, /lists no models/],
  ["a server in trouble", { listing: () => [503, {}] }, {}, /503/],
  ["an address without /v1", {}, { path: "" }, /\/v1/],
])("the check that spends nothing: %s", async (_, provider, { path = "/v1", ...settings }, problem) => {
  const fake = await fakeModel(provider);
  const { check } = clientOf(fake, { ...settings, baseUrl: fake.env.OPENAI_BASE_URL.replace("/v1", path) });
  expect(await check()).toEqual(problem && expect.stringMatching(problem));
  expect(fake.requests).toEqual([]);
});
