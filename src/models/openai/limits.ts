import { cleanJson, cleanText, parseJson, truncate } from "../../domain/text.ts";
import type { ToolArguments } from "../../domain/tools.ts";
import { bodyWithin } from "../../infra/response-body.ts";
import { ModelError } from "../chat-model.ts";
import { isObject } from "./json.ts";

/** For prose, for JSON, and for the arguments of one tool call. */
const MAX_LENGTH = 20_000;
const MAX_DEPTH = 20;

export class OverLimit extends ModelError {
  constructor(message: string) {
    super(message, true);
  }
}

/** A `fetch` that stops reading an answer at the limit. */
export function fetchWithinLimit(maxBytes: number, onChunk?: (chunk: Uint8Array) => void): typeof fetch {
  return async (address, options) => {
    const response = await fetch(address, options);
    const body = await bodyWithin(maxBytes, response, onChunk);
    if (!body) throw new OverLimit(`the model server's answer is over the limit of ${maxBytes / 1e6} MB`);
    const { status, headers } = response;
    return new Response(response.body && body, { status, headers });
  };
}

function isWithinDepth(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((inner) => isWithinDepth(inner, depth - 1));
}

/** Unlike prose, data cannot be cut short. */
function checked<Value>(value: Value): Value {
  if (!isWithinDepth(value, MAX_DEPTH))
    throw new OverLimit(`the model's answer is nested past the limit of ${MAX_DEPTH} levels`);
  if (JSON.stringify(value).length > MAX_LENGTH)
    throw new OverLimit(`the model's answer is over the limit of ${MAX_LENGTH} characters`);
  return cleanJson(value);
}

export function readProse(text: string): string {
  return truncate(cleanText(text).trim(), MAX_LENGTH);
}

/** The JSON object in a text, whatever fence or words stand around it. Null when there is none. */
export function readJson(text: string): unknown {
  const candidates = [text.split(/```(?:json)?/)[1] ?? "", text].map((part) =>
    parseJson(part.slice(part.indexOf("{"), part.lastIndexOf("}") + 1)),
  );
  return checked(parseJson(text) ?? candidates.find(Boolean) ?? null);
}

/** Null when they are not an object. Servers write no arguments as "", and some encode them twice. */
export function readArguments(written: unknown): ToolArguments | null {
  const decode = (value: unknown): unknown =>
    typeof value === "string" ? parseJson(value.trim() || "{}") : value;
  const args = decode(decode(written ?? ""));
  return isObject(args) ? checked(args) : null;
}
