import type { ToolDescription } from "../../domain/tools.ts";
import type { ChatMessage, OnWords } from "../chat-model.ts";
import { fit, type Prompt } from "./context.ts";
import { type JsonObject, objectOf } from "./json.ts";
import { toolSchema } from "./schemas.ts";

/** From the strictest. */
export const JSON_FORMATS = ["json_schema", "json_object", "text"] as const;

/** How requests are shaped for one server and model. It begins the same for all, and remedies change it. */
export interface Dialect {
  effort: string | undefined;
  effortWithTools: string | undefined;
  jsonFormat: (typeof JSON_FORMATS)[number];
  /** Of the request, or of the provider's own. */
  omittedFields: string[];
  /** Each as `toolKey` gives it. */
  omittedTools: string[];
  omitsEmptyParameters: boolean;
  hasSystemRole: boolean;
  mustAlternate: boolean;
  takesImages: boolean;
  canStream: boolean;
  maxBytes: number;
}

export function firstDialect(effort: string | undefined): Dialect {
  return {
    effort,
    effortWithTools: effort,
    jsonFormat: "json_schema",
    omittedFields: [],
    omittedTools: [],
    omitsEmptyParameters: false,
    hasSystemRole: true,
    mustAlternate: false,
    takesImages: true,
    canStream: true,
    maxBytes: Number.POSITIVE_INFINITY,
  };
}

export interface Question extends Prompt {
  /** Of the JSON to answer with. */
  schema?: JsonObject;
  onWords?: OnWords | undefined;
}

export interface Request extends Prompt {
  effort: string | undefined;
  responseFormat: JsonObject | undefined;
  omittedFields: string[];
  isStreamed: boolean;
}

/** With its schema, so that a tool which has been mended is tried again. */
export function toolKey({ name, inputSchema }: ToolDescription): string {
  return JSON.stringify([name, inputSchema]);
}

function toolsIn(dialect: Dialect, tools: ToolDescription[]): ToolDescription[] {
  return tools
    .map((tool) => ({ ...tool, inputSchema: toolSchema(tool.inputSchema) }))
    .map((tool) => {
      const isEmpty = Object.keys(objectOf(tool.inputSchema.properties)).length === 0;
      return isEmpty && dialect.omitsEmptyParameters ? { ...tool, inputSchema: {} } : tool;
    })
    .filter((tool) => !dialect.omittedTools.includes(toolKey(tool)));
}

/** Joins neighbours of one role, and lets the user speak first. */
function alternating(messages: ChatMessage[]): ChatMessage[] {
  const turns: ChatMessage[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (message.role === "assistant" && (last?.role ?? "system") === "system")
      turns.push({ role: "user", content: "…" });
    if (last?.role === message.role && message.role !== "tool")
      turns.splice(-1, 1, { ...message, content: `${last.content}\n\n${message.content}` });
    else turns.push(message);
  }
  return turns;
}

function messagesIn(
  { hasSystemRole, takesImages, mustAlternate }: Dialect,
  messages: ChatMessage[],
): ChatMessage[] {
  const allowed = messages.map((one): ChatMessage => {
    const isBarred = one.role === "system" ? !hasSystemRole : one.role === "user" && !takesImages;
    return isBarred ? { role: "user", content: one.content } : one;
  });
  return mustAlternate ? alternating(allowed) : allowed;
}

function formatOf(type: Dialect["jsonFormat"], schema: JsonObject | undefined): JsonObject | undefined {
  if (!schema || type === "text") return undefined;
  return type === "json_object" ? { type } : { type, json_schema: { name: "answer", strict: true, schema } };
}

export function shapeRequest(question: Question, dialect: Dialect): Request {
  const { messages, tools } = fit({ ...question, tools: toolsIn(dialect, question.tools) }, dialect.maxBytes);
  const effort = tools.length > 0 ? dialect.effortWithTools : dialect.effort;
  return {
    messages: messagesIn(dialect, messages),
    tools,
    effort,
    responseFormat: formatOf(dialect.jsonFormat, question.schema),
    omittedFields: dialect.omittedFields,
    isStreamed: dialect.canStream && question.onWords !== undefined,
  };
}
