import { head } from "../../domain/text.ts";
import { pluginOf, type ToolDescription } from "../../domain/tools.ts";
import type { ChatMessage } from "../chat-model.ts";
import type { Refusal } from "./transport.ts";

export const CONTEXT_ADVICE =
  "a server of your own needs a context of 16384 tokens (OLLAMA_CONTEXT_LENGTH, or llama.cpp's --ctx-size)";

const BYTES_PER_TOKEN = 4;
/** The rest is for the answer. */
const SHARE_FOR_PROMPT = 0.8;
/** Hosted servers write tools far more tightly than JSON does, so a count may well be half of the estimate. */
const LEAST_SHARE_READ = 0.4;
const SHORTEST_CUT = 1000;
const CUT_MARK = " [cut here, for lack of room]";
/** Below this, a count is no context's size. */
const SMALLEST_CONTEXT = 500;

/** Two prompts that differ by more would not have the same count, unless both were cut. */
const BEYOND_CHANCE_BYTES = 200;

export interface Prompt {
  messages: ChatMessage[];
  tools: ToolDescription[];
}

/** In bytes, which follow tokens more closely than characters do in other scripts. Images are not counted. */
export function sizeOf({ messages, tools }: Prompt): number {
  const texts = messages.map((one) => [one.content, one.role === "assistant" ? one.toolCalls : null]);
  return Buffer.byteLength(JSON.stringify([texts, tools]));
}

export function estimateTokens(bytes: number): number {
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}

export function isTooLong({ code, message }: Refusal): boolean {
  return /context.(?:length|size|window)|prompt (?:is )?too long|request too large|input token count/i.test(
    `${code} ${message}`,
  );
}

/** The size that should fit, from the figures in a refusal of this prompt. With none, it is a third less. */
export function sizeThatFits({ message }: Refusal, refused: Prompt): number {
  const limit = /(?:context (?:length|size|window)(?: is| of)?|limit|allowed|tokens >)[ (]+(\d+)/i.exec(
    message,
  )?.[1];
  const asked = /(?:request(?:ed)?(?: about)?|resulted in|too long:|token count)[ (]+(\d+)/i.exec(
    message,
  )?.[1];
  const share = Number(limit) / Number(asked);
  return Math.floor(sizeOf(refused) * (share < 1 ? share * SHARE_FOR_PROMPT : 2 / 3));
}

function dropHistory({ messages, tools }: Prompt, kept: number): Prompt | null {
  const history = messages.filter(({ isHistory }) => isHistory);
  return history.length > kept ? { messages: messages.filter((one) => one !== history[0]), tools } : null;
}

function cutLongest({ messages, tools }: Prompt): Prompt | null {
  const [longest] = messages
    .filter(({ role, content }) => role !== "system" && content.length > SHORTEST_CUT)
    .sort((a, b) => b.content.length - a.content.length);
  if (!longest) return null;
  const content = head(longest.content, Math.floor(longest.content.length * 0.75)) + CUT_MARK;
  return { messages: messages.map((one) => (one === longest ? { ...one, content } : one)), tools };
}

function dropPluginTool({ messages, tools }: Prompt): Prompt | null {
  const last = tools.findLast(({ name }) => pluginOf(name));
  return last ? { messages, tools: tools.filter((tool) => tool !== last) } : null;
}

/** The prompt within `maxBytes`, or as near as it can come. The instructions and the built-in tools stay whole. */
export function fit(prompt: Prompt, maxBytes: number): Prompt {
  let fitted = prompt;
  while (sizeOf(fitted) > maxBytes) {
    const smaller =
      dropHistory(fitted, 2) ?? cutLongest(fitted) ?? dropHistory(fitted, 0) ?? dropPluginTool(fitted);
    if (!smaller) break;
    fitted = smaller;
  }
  return fitted;
}

/** Ollama cuts a long prompt without a word. Only its counts of tokens show it. */
export class CutDetector {
  private largest = { tokens: 0, bytes: 0 };

  /** Null when the prompt seems to have been read whole. `maxBytes` comes once two prompts have met one ceiling. */
  observe(bytes: number, tokens: number): { maxBytes: number | null } | null {
    const before = this.largest;
    if (tokens > before.tokens) this.largest = { tokens, bytes };
    if (tokens < SMALLEST_CONTEXT) return null;
    const expected = estimateTokens(bytes);
    const isRound = Math.abs(tokens - 2 ** Math.round(Math.log2(tokens))) <= 4;
    if (!isRound || tokens < before.tokens || expected <= tokens)
      return tokens < expected * LEAST_SHARE_READ ? { maxBytes: null } : null;
    const isSure = tokens === before.tokens && Math.abs(bytes - before.bytes) > BEYOND_CHANCE_BYTES;
    return { maxBytes: isSure ? Math.floor(tokens * BYTES_PER_TOKEN * SHARE_FOR_PROMPT) : null };
  }
}
