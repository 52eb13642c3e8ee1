import type { z } from "zod";
import type { StoredFile } from "../domain/message.ts";
import type { ToolArguments, ToolDescription } from "../domain/tools.ts";

export interface ToolCall {
  id: string;
  name: string;
  /** Null when the model's arguments were not JSON. */
  args: ToolArguments | null;
}

export type ChatMessage =
  | { role: "system"; content: string }
  | { role: "user"; content: string; images?: StoredFile[] }
  | { role: "assistant"; content: string; toolCalls?: ToolCall[] }
  | { role: "tool"; content: string; toolCallId: string };

export interface ChatAnswer {
  text: string;
  toolCalls: ToolCall[];
}

/** Why the model gave no usable answer. The message is fit for a trace: it holds no key and no user's text. */
export class ModelError extends Error {
  /** The server answered, but not with what was asked for. */
  readonly isBadOutput: boolean;

  constructor(message: string, isBadOutput = false) {
    super(message);
    this.isBadOutput = isBadOutput;
  }
}

/** Every method rejects with a `ModelError`. `deadline` is the time, in epoch milliseconds, at which to give up. */
export interface ChatModel {
  readonly name: string;
  chat(messages: ChatMessage[], tools: ToolDescription[], deadline: number): Promise<ChatAnswer>;
  /** Strict servers refuse optional fields: make them nullable instead. */
  extract<Value>(messages: ChatMessage[], schema: z.ZodType<Value>, deadline: number): Promise<Value>;
  /** What is wrong with the key, the address or the model's name, or null. It spends no tokens. */
  check(): Promise<string | null>;
}
