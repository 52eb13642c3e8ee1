import { setImmediate as letOthersRun } from "node:timers/promises";
import { expect, test } from "vitest";
import { clientOf, fakeModel } from "../support/fake-model.ts";
import { listen, until } from "../support/servers.ts";

const event = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;
const call = (index, id, name, args) => ({
  tool_calls: [{ index, id, function: { name, arguments: args } }],
});

/** A server that sends these pieces of a body, and what its client heard and made of them. */
async function streamed(pieces) {
  const heard = [];
  const { url } = await listen(async (_request, _body, response) => {
    for (const piece of pieces) {
      if (typeof piece === "function") await until(() => piece(heard));
      else response.write(piece);
      await letOthersRun();
    }
    response.end();
  });
  const { chat } = clientOf({ env: { OPENAI_API_KEY: "key", OPENAI_BASE_URL: url } });
  return { heard, answer: await chat(undefined, [], (soFar) => heard.push(soFar)) };
}

test("words are heard as they come, whole in any script, without reasoning, and until a tool is called", async () => {
  const split = Buffer.from(event({ content: " 世界" }));
  const inCharacter = split.indexOf("世") + 1;
  const { heard, answer } = await streamed([
    event({ content: "<think>They may be lying. Or not." }),
    (soFar) => soFar.length > 0,
    event({ content: "</think>Hello" }),
    (soFar) => soFar.includes("Hello"),
    split.subarray(0, inCharacter),
    split.subarray(inCharacter),
    (soFar) => soFar.includes("Hello 世界"),
    event(call(0, "a", "search_help", "{}")),
    event({ content: " and more" }, "tool_calls"),
  ]);
  expect(heard).toEqual(["", "Hello", "Hello 世界"]);
  expect(answer).toMatchObject({ text: "Hello 世界 and more", toolCalls: [{ id: "a" }] });
});

test.each([
  [
    "calls that are all numbered 0",
    [call(0, "a", "one", "{}"), call(0, "b", "two", '{"n"'), call(0, undefined, undefined, ":1}")],
    { toolCalls: [{ name: "one" }, { name: "two", args: { n: 1 } }] },
  ],
  [
    "calls with no number",
    [call(undefined, "", "one", "{}"), call(undefined, "", "two", "{}")],
    { toolCalls: [{ name: "one" }, { name: "two" }] },
  ],
  [
    "signed reasoning in pieces",
    [{ text: "Let me " }, { text: "see." }, { signature: "signed" }].map((piece) => ({
      reasoning_details: [{ type: "reasoning.text", index: 0, ...piece }],
    })),
    { providerFields: { message: { reasoning_details: [{ text: "Let me see.", signature: "signed" }] } } },
  ],
  [
    "content as lists of parts",
    [
      [{ type: "thinking", thinking: [{ type: "text", text: "Hm." }] }],
      [{ type: "text", text: "Yes" }],
      ".",
    ].map((content) => ({ content })),
    { text: "Yes." },
  ],
])("a stream with %s is put together", async (_, deltas, expected) => {
  const { answer } = await streamed([...deltas.map((delta) => event(delta)), "data: [DONE]"]);
  expect(answer).toMatchObject(expected);
});

test("a stream that just stops is marked as cut short", async () => {
  expect((await streamed([event({ content: "Half a" })])).answer.text).toBe("Half a…");
});

test.each([
  ["stream", "Your organization must be verified to stream this model.", "answers are not streamed"],
  ["stream_options", "Unrecognized request argument supplied: stream_options", "stream_options is not sent"],
])("a server that refuses %s is asked without it from then on", async (field, message, notice) => {
  const fake = await fakeModel({ refuse: (request) => request[field] && [400, { error: { message } }] });
  const { chat, notices, used } = clientOf(fake);
  for (const _ of [1, 2]) expect((await chat(undefined, [], () => {})).text).toBe("Thanks for writing.");
  expect(fake.refused).toHaveLength(1);
  expect(notices).toEqual([expect.stringContaining(notice)]);
  expect(used.map(({ output }) => output > 0)).toEqual([true, true]);
});

test("a model whose reasoning has no opening tag is not streamed again", async () => {
  const fake = await fakeModel();
  fake.script("<think>Hm.</think>One.", "Hm.</think>Two.", "Hm.</think>Three.");
  const { chat } = clientOf(fake);
  for (const text of ["One.", "Two.", "Three."])
    expect((await chat(undefined, [], () => {})).text).toBe(text);
  expect(fake.requests.map(({ stream }) => stream)).toEqual([true, true, false]);
});
