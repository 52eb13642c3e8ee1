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
import { cleanText, parseJson } from "../../domain/text.ts";
import type { ToolDescription } from "../../domain/tools.ts";
import { backoffMs, SECOND_MS } from "../../infra/time.ts";
import { type ChatAnswer, type ChatMessage, type ChatModel, ModelError } from "../chat-model.ts";
import { classifyFailure, describeStatus } from "./errors.ts";

const MAX_ATTEMPTS = 3;
const FIRST_BACKOFF_MS = 250;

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

/** Any server that speaks OpenAI's chat completions. */
export class OpenAiChat implements ChatModel {
  readonly name: string;
  private readonly settings: OpenAiSettings;
  private readonly client: ChatOpenAI;

  constructor(settings: OpenAiSettings) {
    this.name = settings.model;
    this.settings = settings;
    // The address is always given, because the library would otherwise take one from several variables.
    const configuration = { baseURL: settings.baseUrl };
    this.client = new ChatOpenAI({
      model: settings.model,
      apiKey: settings.apiKey,
      configuration,
      maxRetries: 0,
    });
  }

  async chat(messages: ChatMessage[], tools: ToolDescription[], deadline: number): Promise<ChatAnswer> {
    const functions = tools.map(({ name, description, inputSchema }) => ({
      type: "function" as const,
      function: { name, description, parameters: inputSchema },
    }));
    const answer = await this.invoke(messages, functions.length > 0 ? { tools: functions } : {}, deadline);
    if (answer.response_metadata.finish_reason === "content_filter")
      throw new ModelError("the model's answer was filtered");
    const calls = [...(answer.tool_calls ?? []), ...(answer.invalid_tool_calls ?? [])];
    const cutShort = answer.response_metadata.finish_reason === "length";
    return {
      text: cleanText(answer.text).trim() + (cutShort && answer.text ? "…" : ""),
      toolCalls: calls.map(({ id, name = "", args }, index) => ({
        id: id ?? `call_${messages.length}_${index}`,
        name: cleanText(name),
        args: typeof args === "object" && !Array.isArray(args) ? args : null,
      })),
    };
  }

  async extract<Value>(messages: ChatMessage[], schema: z.ZodType<Value>, deadline: number): Promise<Value> {
    const { $schema: _, ...jsonSchema } = z.toJSONSchema(schema);
    const format = {
      type: "json_schema" as const,
      json_schema: { name: "answer", strict: true, schema: jsonSchema },
    };
    const repair: ChatMessage = {
      role: "user",
      content: `Answer with only JSON of this schema: ${JSON.stringify(jsonSchema)}`,
    };

    for (const attempt of [messages, [...messages, repair]]) {
      const answer = await this.invoke(attempt, { response_format: format }, deadline).catch(
        (error: ModelError) => {
          if (error.isBadOutput) return null;
          throw error;
        },
      );
      const parsed = schema.safeParse(parseJson(answer?.text ?? ""));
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
    const response = await fetch(`${baseUrl.replace(/\/$/, "")}/models`, request).catch(() => null);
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

  /** The only layer that retries, and never past the deadline. */
  private async invoke(
    messages: ChatMessage[],
    options: Partial<ChatOpenAICallOptions>,
    deadline: number,
  ): Promise<AIMessageChunk> {
    for (let attempt = 1; ; attempt++) {
      const signal = AbortSignal.timeout(Math.max(deadline - Date.now(), 0));
      try {
        return await this.client.invoke(messages.map(toLangChain), { ...options, signal });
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
