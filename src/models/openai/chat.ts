import { setTimeout as sleep } from "node:timers/promises";
import {
  AIMessage,
  type AIMessageChunk,
  type BaseMessageLike,
  HumanMessage,
  ToolMessage,
} from "@langchain/core/messages";
import { ChatOpenAI, type ChatOpenAICallOptions } from "@langchain/openai";
import { z } from "zod";
import { cleanText } from "../../domain/text.ts";
import type { ToolDescription } from "../../domain/tools.ts";
import { backoffMs, SECOND_MS } from "../../infra/time.ts";
import { type Budget, type ChatAnswer, type ChatMessage, type ChatModel, ModelError } from "../chat-model.ts";
import { classifyFailure, describeStatus } from "./errors.ts";
import { fetchWithinLimit, OverLimit, readArguments, readJson, readProse } from "./limits.ts";

const MAX_ATTEMPTS = 3;
const FIRST_BACKOFF_MS = 250;
/** Far more than the longest answer, since some servers send the model's reasoning too. */
const MAX_BODY_BYTES = 1_000_000;
/** A gateway may list thousands of models. */
const MAX_LISTING_BYTES = 10_000_000;

export interface OpenAiSettings {
  apiKey: string;
  baseUrl: string;
  model: string;
}

function toLangChain(message: ChatMessage): BaseMessageLike {
  const { content } = message;
  if (message.role === "tool") return new ToolMessage({ content, tool_call_id: message.toolCallId });
  if (message.role === "user" && message.images?.length) {
    const images = message.images.map(({ mimeType, bytes }) => ({
      type: "image_url",
      image_url: { url: `data:${mimeType};base64,${bytes.toString("base64")}` },
    }));
    return new HumanMessage({ content: [{ type: "text", text: content }, ...images] });
  }
  if (message.role !== "assistant") return { role: message.role, content };
  const calls = (message.toolCalls ?? []).map(({ id, name, args }) => ({ id, name, args: args ?? {} }));
  return new AIMessage({ content, tool_calls: calls });
}

function estimateTokens(texts: string[]): number {
  return Math.ceil(texts.join("").length / 4);
}

/** Any server that speaks OpenAI's chat completions. */
export class OpenAiChat implements ChatModel {
  readonly name: string;
  private readonly settings: OpenAiSettings;
  private readonly client: ChatOpenAI;
  private jsonWay = 0;

  constructor(settings: OpenAiSettings) {
    this.name = settings.model;
    this.settings = settings;
    // The address is always given, because the library would otherwise take one from several variables.
    const configuration = { baseURL: settings.baseUrl, fetch: fetchWithinLimit(MAX_BODY_BYTES) };
    this.client = new ChatOpenAI({
      model: settings.model,
      apiKey: settings.apiKey,
      configuration,
      maxRetries: 0,
    });
  }

  async chat(messages: ChatMessage[], tools: ToolDescription[], budget: Budget): Promise<ChatAnswer> {
    const functions = tools.map(({ name, description, inputSchema }) => ({
      type: "function" as const,
      function: { name, description, parameters: inputSchema },
    }));
    const answer = await this.invoke(messages, functions.length > 0 ? { tools: functions } : {}, budget);
    if (answer.response_metadata.finish_reason === "content_filter")
      throw new ModelError("the model's answer was filtered");
    const calls = [...(answer.tool_calls ?? []), ...(answer.invalid_tool_calls ?? [])];
    const cutShort = answer.response_metadata.finish_reason === "length";
    return {
      text: readProse(answer.text) + (cutShort && answer.text ? "…" : ""),
      toolCalls: calls.map(({ id, name = "", args }, index) => ({
        id: id ?? `call_${messages.length}_${index}`,
        name: cleanText(name),
        args: readArguments(args),
      })),
    };
  }

  async extract<Value>(messages: ChatMessage[], schema: z.ZodType<Value>, budget: Budget): Promise<Value> {
    const { $schema: _, ...jsonSchema } = z.toJSONSchema(schema);
    // Some servers hold the output to the schema without showing it to the model.
    const ask = `Answer with only JSON of this schema: ${JSON.stringify(jsonSchema)}`;
    const repair: ChatMessage = {
      role: "user",
      content: "That was not valid. Answer again, with only the JSON.",
    };
    const prompt = messages.map((message, index) =>
      index === 0 ? { ...message, content: `${message.content}\n\n${ask}` } : message,
    );

    for (const attempt of [prompt, [...prompt, repair]]) {
      const text = await this.askForJson(attempt, jsonSchema, budget);
      const parsed = schema.safeParse(readJson(text));
      if (parsed.success) return parsed.data;
    }
    throw new ModelError("the model's answer was not the JSON asked for", true);
  }

  async check(): Promise<string | null> {
    const { baseUrl, apiKey, model } = this.settings;
    const request = {
      headers: { authorization: `Bearer ${apiKey}` },
      signal: AbortSignal.timeout(5 * SECOND_MS),
    };
    const response = await fetchWithinLimit(MAX_LISTING_BYTES)(
      `${baseUrl.replace(/\/$/, "")}/models`,
      request,
    ).catch(() => null);
    if (!response) return "the model server cannot be reached; check OPENAI_BASE_URL";
    if (response.status === 401) return describeStatus(response.status);
    // Not every server, and not every key, can list models.
    const listing = z
      .object({ data: z.array(z.object({ id: z.string() })) })
      .safeParse(await response.json().catch(() => null));
    const names = listing.data?.data.map(({ id }) => id) ?? [];
    const missing = names.length > 0 && !names.some((name) => name === model || name === `${model}:latest`);
    return missing ? `the model server does not list ${model}; check OPENAI_MODEL` : null;
  }

  /** Steps down from a strict schema to JSON mode to plain text, and remembers the first that the server takes. */
  private async askForJson(
    messages: ChatMessage[],
    schema: Record<string, unknown>,
    budget: Budget,
  ): Promise<string> {
    const ways: Partial<ChatOpenAICallOptions>[] = [
      { response_format: { type: "json_schema", json_schema: { name: "answer", strict: true, schema } } },
      { response_format: { type: "json_object" } },
      {},
    ];
    for (const [way, options] of ways.entries()) {
      if (way < this.jsonWay) continue;
      try {
        const { text } = await this.invoke(messages, options, budget);
        this.jsonWay = way;
        return text;
      } catch (error) {
        if (error instanceof OverLimit || !(error instanceof ModelError && error.isBadOutput)) throw error;
        if (error.status === undefined) return "";
      }
    }
    throw new ModelError("the model server refused the request", true);
  }

  /** The only layer that retries, and never past the deadline. */
  private async invoke(
    messages: ChatMessage[],
    options: Partial<ChatOpenAICallOptions>,
    budget: Budget,
  ): Promise<AIMessageChunk> {
    const { deadline } = budget;
    for (let attempt = 1; ; attempt++) {
      const signal = AbortSignal.timeout(Math.max(deadline - Date.now(), 0));
      try {
        const answer = await this.client.invoke(messages.map(toLangChain), { ...options, signal });
        // A server that reports no usage must not slip under the daily cap.
        budget.spend(
          answer.usage_metadata?.total_tokens ||
            estimateTokens([...messages.map(({ content }) => content), answer.text]),
        );
        return answer;
      } catch (thrown) {
        if (signal.aborted) throw new ModelError("the model did not answer in time");
        const { error, retryAfterMs } = classifyFailure(thrown);
        const pauseMs = Math.max(retryAfterMs ?? 0, backoffMs(attempt, FIRST_BACKOFF_MS));
        if (retryAfterMs === null || attempt === MAX_ATTEMPTS || Date.now() + pauseMs >= deadline)
          throw error;
        await sleep(pauseMs);
      }
    }
  }
}
