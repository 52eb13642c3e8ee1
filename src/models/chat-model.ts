import type { z } from "zod";
import type { StoredFile } from "../domain/message.ts";
import type { ToolArguments, ToolDescription } from "../domain/tools.ts";

export interface ToolCall {
  id: string;
  name: string;
  /** Null when the model's arguments were not JSON. */
  args: ToolArguments | null;
}

/** What a server sent beside an answer, such as signed reasoning, and wants back within the turn. Never stored or shown. */
export interface ProviderFields {
  message: Record<string, unknown>;
  /** By the call's id. */
  calls: Record<string, Record<string, unknown>>;
}

export type ChatMessage = (
  | { role: "system"; content: string }
  | { role: "user"; content: string; images?: StoredFile[] }
  | { role: "assistant"; content: string; toolCalls?: ToolCall[]; providerFields?: ProviderFields }
  | { role: "tool"; content: string; toolCallId: string }
) & {
  /** It is from before this turn, and the first to go when the model's context is too small. */
  isHistory?: boolean;
};

export interface ChatAnswer {
  text: string;
  toolCalls: ToolCall[];
  providerFields: ProviderFields;
}

/** Why the model gave no usable answer. The message is fit for a trace: it holds no key and no user's text. */
export class ModelError extends Error {
  /** The server is up, but did not answer this request as asked. */
  readonly isBadOutput: boolean;

  constructor(message: string, isBadOutput = false) {
    super(message);
    this.isBadOutput = isBadOutput;
  }
}

/** The server answered with an error. The message ends with its own words, masked. */
export class ModelRefusal extends ModelError {
  /** The message without anything that the server wrote, for where anyone may read it. */
  readonly summary: string;

  constructor(summary: string, details: string, isBadOutput: boolean) {
    super(`${summary} ${details}`, isBadOutput);
    this.summary = summary;
  }
}

export interface Usage {
  input: number;
  /** With the tokens of any reasoning. */
  output: number;
}

/** Something that the operator should know of a call that was answered. Fit for a trace. */
export interface Notice {
  text: string;
  /** The model goes without something, such as a tool or a part of its prompt. */
  isLoss: boolean;
}

export interface Budget {
  /** When to give up, in epoch milliseconds. */
  deadline: number;
  /** Told the tokens of each answer, also of one that turns out unusable. */
  spend(usage: Usage): void;
  note?(notice: Notice): void;
}

/** Hears an answer's words so far, until it calls a tool. They start over if the request is sent again. */
export type OnWords = (soFar: string) => void;

/** `chat` and `extract` reject with a `ModelError`. */
export interface ChatModel {
  readonly name: string;
  chat(
    messages: ChatMessage[],
    tools: ToolDescription[],
    budget: Budget,
    onWords?: OnWords,
  ): Promise<ChatAnswer>;
  /** Strict servers refuse optional fields: make them nullable instead. */
  extract<Value>(messages: ChatMessage[], schema: z.ZodType<Value>, budget: Budget): Promise<Value>;
  /** What is wrong with the key, the address or the model's name, or null. It spends no tokens. */
  check(): Promise<string | null>;
  /** Says so when the server keeps refusing requests. It makes no call. */
  refusalProblem?(): string | null;
}
