import { maskSecrets, maskWithPauses } from "./secrets.ts";

const LONE_SURROGATE = /[\uD800-\uDBFF](?![\uDC00-\uDFFF])|(?<![\uD800-\uDBFF])[\uDC00-\uDFFF]/g;
/** Control characters other than tab and line feed. NUL breaks Postgres, and escapes drive terminals. */
const CONTROL = /[^\P{Cc}\t\n]/gu;

/** Makes outside text safe to store, to print and to send to a model. */
export function cleanText(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(LONE_SURROGATE, "\uFFFD").replace(CONTROL, "");
}

function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value, (_, item) => (typeof item === "string" ? change(item) : item)));
}

/** `cleanText` for every string in a JSON value. */
export function cleanJson<Value>(value: Value): Value {
  return mapStrings(value, cleanText);
}

/** Cleans every string in a JSON value, and masks the secrets in it. */
export function maskJson<Value>(value: Value): Value {
  return mapStrings(value, (text) => maskSecrets(cleanText(text)));
}

/** `maskJson` for a value that may come to megabytes, such as a list of long tickets. */
export async function maskLargeJson<Value>(value: Value): Promise<Value> {
  const texts: string[] = [];
  const numbered = mapStrings(value, (text) => String(texts.push(cleanText(text)) - 1));
  const masked = await maskWithPauses(texts);
  return mapStrings(numbered, (number) => masked[Number(number)] ?? "");
}

/** The first `length` UTF-16 units, less one if that would cut a character in half. */
export function head(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}

export function truncate(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length - 1).trimEnd()}…`;
}

export function oneLine(text: string, length: number): string {
  return truncate(text.replace(/\s+/g, " "), length);
}

export function errorText(error: unknown): string {
  // A failed connection to a name with several addresses has its causes inside and no message.
  const cause = error instanceof AggregateError ? (error.errors[0] ?? error) : error;
  return truncate(maskSecrets(cleanText(cause instanceof Error ? cause.message : String(cause))), 500);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Undefined when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** In UTC. */
export function minute(at: Date): string {
  return at.toISOString().slice(0, 16).replace("T", " ");
}

export function wordCount(text: string): number {
  return text.split(/\s+/).length;
}
