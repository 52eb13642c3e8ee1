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

  /** The HTTP status, when the server refused the request. */
  readonly status: number | undefined;

  constructor(message: string, isBadOutput = false, status?: number) {
    super(message);
    this.status = status;
    this.isBadOutput = isBadOutput;
  }
}

export interface Budget {
  /** When to give up, in epoch milliseconds. */
  deadline: number;
  /** Told the tokens of each answer, also of one that turns out unusable. */
  spend(tokens: number): void;
}

/** `chat` and `extract` reject with a `ModelError`. */
export interface ChatModel {
  readonly name: string;
  chat(messages: ChatMessage[], tools: ToolDescription[], budget: Budget): Promise<ChatAnswer>;
  /** Strict servers refuse optional fields: make them nullable instead. */
  extract<Value>(messages: ChatMessage[], schema: z.ZodType<Value>, budget: Budget): Promise<Value>;
  /** What is wrong with the key, the address or the model's name, or null. It spends no tokens. */
  check(): Promise<string | null>;
}
