import { randomBytes } from "node:crypto";
import { AIMessage } from "@langchain/core/messages";
import { cleanText } from "../../domain/text.ts";
import { type ChatAnswer, ModelError, type Usage } from "../chat-model.ts";
import type { Completion } from "./client.ts";
import { estimateTokens } from "./context.ts";
import { type JsonObject, objectOf, objectsIn, omit, textOf } from "./json.ts";
import { readArguments, readProse } from "./limits.ts";

const OPENS = String.raw`<(?:think|thinking|thought|reasoning)>|\[THINK\]|<\|channel\|>analysis`;
const CLOSES = String.raw`<\/(?:think|thinking|thought|reasoning)>|\[\/THINK\]|<\|channel\|>final<\|message\|>`;
/** A block that is never closed runs to the end. A tag in backticks is one that the answer speaks of. */
const REASONING = new RegExp(`(?<!\`)(?:${OPENS}).*?(?:${CLOSES}|$)`, "gis");
/** Some templates open the block in the prompt, so that the answer has only its end. */
const UNOPENED_REASONING = new RegExp(`^.*(?:${CLOSES})(?!\`)`, "is");

const STANDARD_IN_MESSAGE = [
  "role",
  "content",
  "tool_calls",
  "function_call",
  "refusal",
  "annotations",
  "audio",
  "name",
];
const STANDARD_IN_CALL = ["id", "type", "function", "index"];

export function withoutReasoning(text: string): string {
  return text.replace(REASONING, "").replace(UNOPENED_REASONING, "");
}

/** Such a model's reasoning cannot be told from its answer until it ends. */
export function hasUnopenedReasoning({ answer }: Completion): boolean {
  return UNOPENED_REASONING.test(answer.text.replace(REASONING, ""));
}

/** The answer's words, without the model's reasoning. */
export function wordsOf({ answer, raw }: Completion): string {
  if (objectOf(answer.response_metadata).finish_reason === "content_filter")
    throw new ModelError("the model's answer was filtered", true);
  if (raw.refusal) throw new ModelError("the model declined to answer", true);
  return withoutReasoning(answer.text);
}

/** As chat completions write them, also when the Responses API answered. */
function callsOf({ answer, raw }: Completion): JsonObject[] {
  if (raw.tool_calls || !AIMessage.isInstance(answer)) return objectsIn(raw.tool_calls);
  return [...(answer.tool_calls ?? []), ...(answer.invalid_tool_calls ?? [])].map(({ id, name, args }) => ({
    id,
    function: { name, arguments: args },
  }));
}

export function readAnswer(completion: Completion): ChatAnswer {
  const text = readProse(wordsOf(completion));
  const isCutShort = objectOf(completion.answer.response_metadata).finish_reason === "length";
  const calls = new Map<string, JsonObject>();
  for (const call of callsOf(completion)) {
    const id = textOf(call.id);
    // Gemini can send an empty id, and Mistral takes only nine letters or digits.
    calls.set(id && !calls.has(id) ? id : randomBytes(5).toString("hex").slice(1), call);
  }
  return {
    text: isCutShort && text ? `${text}…` : text,
    toolCalls: [...calls].map(([id, call]) => {
      const { name, arguments: written } = objectOf(call.function);
      return { id, name: cleanText(textOf(name)), args: readArguments(written) };
    }),
    providerFields: {
      message: omit(completion.raw, STANDARD_IN_MESSAGE),
      calls: Object.fromEntries([...calls].map(([id, call]) => [id, omit(call, STANDARD_IN_CALL)])),
    },
  };
}

/** A server that reports no usage must not slip under the daily cap, so it is then estimated. */
export function usageOf({ answer, raw }: Completion, promptBytes: number): Usage {
  const counted = AIMessage.isInstance(answer) ? answer.usage_metadata : undefined;
  const count = (value: unknown): number =>
    Number.isSafeInteger(value) && Number(value) > 0 ? Number(value) : 0;
  const total = count(counted?.total_tokens);
  const input = count(counted?.input_tokens) || Math.min(estimateTokens(promptBytes), total || Infinity);
  // Gemini counts its reasoning in the total alone.
  const output = Math.max(count(counted?.output_tokens), total - input);
  return { input, output: output || (total ? 0 : estimateTokens(JSON.stringify(raw).length)) };
}
