import { parseJson } from "../../domain/text.ts";
import type { OnWords } from "../chat-model.ts";
import { isObject, type JsonObject, objectOf, objectsIn, textOf, withoutNulls } from "./json.ts";

const SENT_IN_PIECES = [
  "content",
  "reasoning",
  "reasoning_content",
  "refusal",
  "arguments",
  "text",
  "summary",
];

/** Mistral sends a list of parts, some of which are reasoning. */
function asText(piece: unknown): string {
  if (!Array.isArray(piece)) return textOf(piece);
  return objectsIn(piece)
    .map((part) => (part.type === "text" ? textOf(part.text) : ""))
    .join("");
}

/** Some servers number every tool call 0, and only its id tells the next one apart. */
function continues(item: JsonObject, piece: JsonObject): boolean {
  const differs = (field: string): boolean =>
    Boolean(item[field] && piece[field]) && item[field] !== piece[field];
  return piece.index !== undefined && piece.index === item.index && !differs("id") && !differs("type");
}

/** For tool calls, and for signed reasoning. */
function addToList(list: JsonObject[], piece: JsonObject): JsonObject[] {
  const at = list.findLastIndex((item) => continues(item, piece));
  return at === -1 ? [...list, piece] : list.with(at, addTo(list[at] ?? {}, piece));
}

function addTo(whole: JsonObject, piece: JsonObject): JsonObject {
  const joined = Object.entries(withoutNulls(piece)).map(([name, value]) => {
    const before = whole[name];
    if (isObject(value)) return [name, addTo(objectOf(before), value)];
    if (SENT_IN_PIECES.includes(name)) return [name, textOf(before) + asText(value)];
    if (Array.isArray(value)) return [name, objectsIn(value).reduce(addToList, objectsIn(before))];
    return [name, before || value];
  });
  return { ...whole, ...Object.fromEntries(joined) };
}

/** Puts a streamed completion together as it arrives. Some gateways send one though none was asked for. */
export class StreamedCompletion {
  private readonly onWords: OnWords | undefined;
  private readonly decoder = new TextDecoder();
  private unread = "";
  private message: JsonObject = { role: "assistant" };
  private finishReason: unknown;
  private usage: unknown;
  private failure: JsonObject | undefined;
  private hasEvents = false;

  constructor(onWords: OnWords | undefined) {
    this.onWords = onWords;
  }

  add(chunk: Uint8Array): void {
    const before = this.message.content;
    const lines = (this.unread + this.decoder.decode(chunk, { stream: true })).split("\n");
    this.unread = lines.pop() ?? "";
    for (const line of lines) this.readLine(line);
    const { content, tool_calls } = this.message;
    if (content !== before && objectsIn(tool_calls).length === 0 && !this.finishReason)
      this.onWords?.(textOf(content));
  }

  /** Null when the body was no stream. */
  end(): JsonObject | null {
    this.readLine(this.unread);
    if (!this.hasEvents) return null;
    // A stream that just stops was cut short.
    const choice = { index: 0, message: this.message, finish_reason: this.finishReason ?? "length" };
    return this.failure ?? { choices: [choice], usage: this.usage };
  }

  private readLine(line: string): void {
    if (!line.startsWith("data:")) return;
    const data = line.slice("data:".length).trim();
    const event = objectOf(parseJson(data));
    this.hasEvents = true;
    if (data === "[DONE]") this.finishReason ??= "stop";
    if (event.error) this.failure ??= event;
    this.usage = event.usage ?? this.usage;
    for (const { delta, finish_reason } of objectsIn(event.choices)) {
      this.message = addTo(this.message, objectOf(delta));
      this.finishReason = finish_reason || this.finishReason;
    }
  }
}
