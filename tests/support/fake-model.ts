import { expect, onTestFinished } from "vitest";
import { z } from "zod";
import { OpenAiChat } from "../../src/models/openai/chat.ts";
import { writeCompletion } from "./model-stream.ts";
import { listen, respond } from "./servers.ts";

const API_KEY = "test-model-key";

function strictSchemaProblem(schema) {
  if (schema?.type === "object") {
    const names = Object.keys(schema.properties ?? {});
    if (schema.additionalProperties !== false) return "additionalProperties must be false";
    if (names.some((name) => !schema.required?.includes(name))) return "every field must be required";
  }
  const inner = [...Object.values(schema?.properties ?? {}), schema?.items, ...(schema?.anyOf ?? [])].filter(
    Boolean,
  );
  return inner.map(strictSchemaProblem).find(Boolean);
}

function requestProblem(raw, { messages, tools = [], response_format, stream, stream_options }) {
  if (stream_options && !stream) return "stream_options is only allowed with stream";
  if (/\\ud[89ab]..(?!\\ud)|\\u0000/i.test(raw)) return "invalid Unicode";
  if (
    tools.some(
      (tool) =>
        !/^[\w-]{1,64}$/.test(tool.function.name) ||
        (tool.function.parameters ?? { type: "object" }).type !== "object",
    )
  )
    return "invalid tool";
  const called = messages.flatMap((message) => message.tool_calls?.map(({ id }) => id) ?? []);
  const answered = messages.flatMap((message) => message.tool_call_id ?? []);
  if (called.join() !== answered.join()) return "a tool call has no result";
  return response_format?.json_schema?.strict && strictSchemaProblem(response_format.json_schema.schema);
}

/** The real client, set up for a fake. `used` and `notices` fill as it is called. */
export function clientOf({ env }, settings = {}) {
  const model = new OpenAiChat({
    apiKey: env.OPENAI_API_KEY,
    baseUrl: env.OPENAI_BASE_URL,
    model: "any",
    ...settings,
  });
  const [used, notices] = [[], []];
  const budget = {
    deadline: Date.now() + 60_000,
    spend: (usage) => used.push(usage),
    note: ({ text }) => notices.push(text),
  };
  const hello = [{ role: "user", content: "Hello" }];
  return {
    used,
    notices,
    check: () => model.check(),
    chat: (messages = hello, tools = [], onWords = undefined) => model.chat(messages, tools, budget, onWords),
    extract: (schema = z.object({ note: z.string() })) => model.extract(hello, schema, budget),
  };
}

export function callTool(name, args = {}) {
  return { tools: [{ name, args }] };
}

/** The parsed results of the tool calls so far in this request. */
export function toolResults(request) {
  return request.messages.filter(({ role }) => role === "tool").map(({ content }) => JSON.parse(content));
}

/** The lines of a request for translation, each as ⟦line⟧. */
export function markedLines(request) {
  const lines = Object.entries(JSON.parse(request.messages[1].content));
  return Object.fromEntries(lines.map(([name, text]) => [name, `⟦${text}⟧`]));
}

/**
 * An OpenAI-compatible server that refuses what the real one refuses. Each request takes the next scripted step:
 * text, `{tools, text}`, `{message}`, `{status, error, headers}`, or a function of the request that gives one. Past the script
 * it is bland. A step's `beforeWord(index, count, write)` is awaited as each word is written. Its `provider` is one of [these](./fake-providers.ts), whose refusals take no step and are listed in `refused`.
 */
export async function fakeModel(provider = {}) {
  const steps = [];
  const requests = [];
  const violations = [];
  let answered = 0;
  const bland = (request) =>
    request.response_format
      ? JSON.stringify({ intents: ["question"], urgent: false, customer_id: null, ticket_id: null })
      : "Thanks for writing.";

  const { url } = await listen(async (incoming, raw, response) => {
    if (incoming.url.endsWith("/models") && fake.provider.listing)
      return respond(response, ...fake.provider.listing(incoming));
    if (incoming.headers.authorization !== `Bearer ${API_KEY}`)
      return respond(response, 401, { error: { message: "Incorrect API key" } });
    if (incoming.url === "/v1/models") return respond(response, 200, { data: [{ id: "gpt-4.1-mini" }] });
    if (!incoming.url.endsWith("/v1/chat/completions"))
      return response.writeHead(404).end("404 page not found");
    const request = JSON.parse(raw);
    const refusal = fake.provider.refuse?.(request);
    if (refusal) {
      fake.refused.push(request);
      return respond(response, ...refusal);
    }
    // The summary for a card is asked for in the background, at no fixed moment, and so is kept apart.
    const isBrief = "summary" in (request.response_format?.json_schema?.schema.properties ?? {});
    // So are the bot's own lines, which are sent for translation before a turn in a new language.
    const isTranslation = /^Translate each value/.test(request.messages[0].content);
    if (isTranslation) fake.translations.push(request);
    else (isBrief ? fake.briefs : requests).push(request);
    const problem = requestProblem(raw, request);
    if (problem) violations.push(problem);

    const isForThisStep = !request.response_format || steps[0]?.routing !== undefined;
    const apart = (isBrief && fake.brief) || (isTranslation && fake.translation);
    const next = apart || ((isForThisStep ? steps.shift() : undefined) ?? fake.unscripted);
    const scripted = next.routing ?? next;
    const step = typeof scripted === "function" ? await scripted(request) : scripted;
    if (step.status)
      return respond(response, step.status, { error: step.error ?? { message: "Try again" } }, step.headers);
    answered++;
    const tool_calls = step.tools?.map(({ name, args }, index) => ({
      id: `call_${answered}_${index}`,
      type: "function",
      function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
    }));
    const plain = {
      role: "assistant",
      content: typeof step === "string" ? step : (step.text ?? null),
      tool_calls,
      ...step.message,
    };
    const message = fake.provider.dress?.(plain, request) ?? plain;
    const prompt_tokens = fake.provider.count?.(request) ?? 100;
    const completion = {
      id: `chat-${answered}`,
      object: "chat.completion",
      model: request.model,
      choices: [{ index: 0, message, finish_reason: tool_calls ? "tool_calls" : "stop" }],
      usage: { prompt_tokens, completion_tokens: 10, total_tokens: prompt_tokens + 10 },
    };
    await writeCompletion(response, request, completion, step.beforeWord);
  });
  onTestFinished(() => expect(violations).toEqual([]));

  const fake = {
    provider,
    refused: [],
    unscripted: bland,
    briefs: [],
    translations: [],
    translation: (request) => JSON.stringify(markedLines(request)),
    brief: JSON.stringify({ summary: "They need help.", suggested_reply: "Sorry about that; I am on it." }),
    env: { OPENAI_API_KEY: API_KEY, OPENAI_BASE_URL: `${url}/v1` },
    requests,
    /** A step for the router's structured call is given as `{routing: step}`. */
    script: (...more) => steps.push(...more),
  };
  return fake;
}
