import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clientOf } from "../support/fake-model.ts";
import { outsideData } from "../support/outside-data.ts";
import { listen } from "../support/servers.ts";

const folder = outsideData("model-responses");
const RECORDED = (folder ? readFileSync(join(folder, "responses.jsonl"), "utf8").trim().split("\n") : []).map(
  (line) => JSON.parse(line),
);

/** What a body holds, worked out apart from the client. */
function contentsOf({ body, streamed }) {
  const events = (streamed ? body.match(/(?<=^data: )\{.*/gm) : [body]).map((event) => JSON.parse(event));
  const parts = events.flatMap(({ choices }) => choices.map(({ message, delta }) => message ?? delta));
  const pieces = parts.flatMap(({ tool_calls }) => tool_calls ?? []).map((call) => call.function);
  const calls = [];
  for (const { name, arguments: written = "" } of pieces) {
    if (name) calls.push({ name, written: "" });
    calls.at(-1).written += written;
  }
  const { prompt_tokens, total_tokens } = events.findLast(({ usage }) => usage).usage;
  return {
    text: parts
      .map(({ content }) => content ?? "")
      .join("")
      .split("</think>")
      .at(-1)
      .trim(),
    calls: calls.map(({ name, written }) => ({ name, args: JSON.parse(written) })),
    used: [{ input: prompt_tokens, output: total_tokens - prompt_tokens }],
  };
}

async function served({ status, streamed, body }) {
  const sent = [];
  const { url } = await listen((_, raw, response) => {
    sent.push(JSON.parse(raw));
    response
      .writeHead(status, { "content-type": streamed ? "text/event-stream" : "application/json" })
      .end(body);
  });
  return { sent, ...clientOf({ env: { OPENAI_API_KEY: "a-test-key", OPENAI_BASE_URL: url } }) };
}

test.skipIf(!folder)(
  "every answer that a real server sent is read: its words, calls and tokens",
  async () => {
    for (const recorded of RECORDED.filter(({ kind }) => kind !== "error")) {
      const { chat, used } = await served(recorded);
      const { text, toolCalls } = await chat();
      expect({ text, calls: toolCalls.map(({ name, args }) => ({ name, args })), used }).toEqual(
        contentsOf(recorded),
      );
      expect(toolCalls.length > 0).toBe(recorded.kind === "tool_call");
      expect(new Set(toolCalls.flatMap(({ id }) => id || [])).size).toBe(toolCalls.length);
    }
  },
);

test.skipIf(!folder)(
  "every refusal is given in the server's words, and the same request is not sent again",
  async () => {
    for (const recorded of RECORDED.filter(({ kind }) => kind === "error")) {
      const { chat, sent } = await served(recorded);
      const { message } = JSON.parse(recorded.body).error;
      const error = await chat().catch((thrown) => thrown);
      expect(error.message).toContain(message.slice(0, 40));
      expect(error.message.includes("too long for the model")).toBe(/context length|too large/.test(message));
      expect(sent).toHaveLength(1);
    }
  },
);
