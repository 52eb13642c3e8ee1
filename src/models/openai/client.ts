import {
  AIMessage,
  type BaseMessage,
  type BaseMessageLike,
  HumanMessage,
  ToolMessage,
} from "@langchain/core/messages";
import {
  ChatOpenAI,
  ChatOpenAICompletions,
  type ChatOpenAIFields,
  type OpenAIClient,
} from "@langchain/openai";
import type { ChatMessage, OnWords } from "../chat-model.ts";
import { type JsonObject, objectOf, objectsIn, omit } from "./json.ts";
import type { Request } from "./request.ts";
import { fetchAnswer } from "./transport.ts";

export interface Server {
  apiKey: string;
  baseUrl: string;
  model: string;
}

export interface Completion {
  answer: BaseMessage;
  /** The message as the server wrote it, with the fields that LangChain drops. */
  raw: JsonObject;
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

function withProviderFields(converted: object, original: ChatMessage | undefined, omitted: string[]): object {
  if (original?.role !== "assistant" || !original.providerFields) return converted;
  const { message, calls } = original.providerFields;
  const toolCalls = objectsIn(objectOf(converted).tool_calls).map((call) => ({
    ...omit(calls[String(call.id)] ?? {}, omitted),
    ...call,
  }));
  return { ...omit(message, omitted), ...converted, ...(toolCalls.length > 0 && { tool_calls: toolCalls }) };
}

/**
 * One exchange. LangChain's own class drops a provider's fields, sends an effort only to names that it knows, and has the
 * SDK parse a structured answer, which throws at a code fence.
 */
class Exchange extends ChatOpenAICompletions {
  raw: JsonObject = {};
  private readonly request: Request;

  constructor(fields: ChatOpenAIFields, request: Request) {
    super(fields);
    this.request = request;
  }

  // The method is declared for streams too, but our `fetch` has put any stream together.
  override async completionWithRetry(
    body: OpenAIClient.ChatCompletionCreateParams,
    options?: OpenAIClient.RequestOptions,
  ): Promise<never> {
    const { messages, effort, omittedFields, isStreamed } = this.request;
    const sent = {
      ...body,
      ...(isStreamed && { stream: true, stream_options: { include_usage: true } }),
      reasoning_effort: effort,
      messages: body.messages.map((one, at) => withProviderFields(one, messages[at], omittedFields)),
    };
    // This also makes the SDK's client.
    const clientOptions = this._getClientOptions({ signal: options?.signal });
    const completion = await this.client.post<OpenAIClient.ChatCompletion>("/chat/completions", {
      ...clientOptions,
      body: omit(sent, omittedFields),
    });
    this.raw = objectOf(completion.choices[0]?.message);
    return completion as never;
  }
}

/** One attempt. LangChain turns to the Responses API for the few models that have no other. */
export async function send(
  { apiKey, baseUrl, model }: Server,
  request: Request,
  signal: AbortSignal,
  onWords: OnWords | undefined,
): Promise<Completion> {
  const { messages, tools, effort, responseFormat } = request;
  const fields: ChatOpenAIFields = {
    model,
    apiKey,
    // The address is always given, because the library would otherwise take one from several variables.
    configuration: { baseURL: baseUrl, fetch: fetchAnswer(request.isStreamed ? onWords : undefined) },
    maxRetries: 0,
    streaming: false,
    ...(effort && { reasoning: { effort: effort as OpenAIClient.ReasoningEffort } }),
  };
  const functions = tools.map(({ name, description, inputSchema }) => ({
    type: "function" as const,
    function: { name, description, ...(inputSchema.type ? { parameters: inputSchema } : {}) },
  }));
  const completions = new Exchange(fields, request);
  const answer = await new ChatOpenAI({ ...fields, completions }).invoke(messages.map(toLangChain), {
    signal,
    ...(functions.length > 0 && { tools: functions }),
    response_format: responseFormat as OpenAIClient.ResponseFormatJSONObject | undefined,
  });
  return { answer, raw: completions.raw };
}
