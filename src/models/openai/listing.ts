import { parseJson } from "../../domain/text.ts";
import { SECOND_MS } from "../../infra/time.ts";
import type { Server } from "./client.ts";
import { BAD_KEY, isBadKey, UNREACHABLE } from "./errors.ts";
import { type JsonObject, objectOf, objectsIn, textOf } from "./json.ts";
import { fetchWithinLimit } from "./limits.ts";
import { readRefusal } from "./transport.ts";

/** A gateway may list thousands of models. */
const MAX_LISTING_BYTES = 10_000_000;

function headersFor(apiKey: string): Record<string, string> {
  // Anthropic lists its models only through its own API.
  return apiKey.startsWith("sk-ant-")
    ? { "x-api-key": apiKey, "anthropic-version": "2023-06-01" }
    : { authorization: `Bearer ${apiKey}` };
}

/** Without Gemini's prefix, Ollama's default tag, a router's variant or Anthropic's date. */
function bareName(name: string): string {
  return name.replace(/^models\/|:(?:latest|nitro|floor|online)$|-(?:\d{8}|latest)$/g, "").toLowerCase();
}

/** llama.cpp answers to any name, and Azure lists its base models but is asked for a deployment. */
function takesOtherNames({ id, owned_by, lifecycle_status }: JsonObject): boolean {
  return owned_by === "llamacpp" || textOf(id).endsWith(".gguf") || lifecycle_status !== undefined;
}

/** What the server's list of models shows to be wrong. Not every server, and not every key, can list them. */
export async function listingProblem(
  { baseUrl, apiKey, model }: Server,
  hasAnswered: boolean,
): Promise<string | null> {
  const request = { headers: headersFor(apiKey), signal: AbortSignal.timeout(5 * SECOND_MS) };
  const response = await fetchWithinLimit(MAX_LISTING_BYTES)(
    `${baseUrl.replace(/\/$/, "")}/models`,
    request,
  ).catch(() => null);
  if (!response) return UNREACHABLE;
  const body = parseJson(await response.text());
  const refusal = readRefusal(response, body);
  if (!response.ok && isBadKey(refusal) && !/scope/i.test(refusal.message)) return BAD_KEY;
  // Whatever else the list suggests, an answer has shown the address and the name to be right.
  if (hasAnswered) return null;
  if (response.status >= 500) return `the model server answered ${response.status}`;

  const { hostname, pathname } = new URL(baseUrl);
  const { data, has_more } = objectOf(body);
  if (!response.ok || data === undefined)
    return (response.ok || response.status === 404) && !/\/v\d/.test(pathname)
      ? "the model server has no API at OPENAI_BASE_URL, which usually ends in /v1"
      : null;
  if (hostname.endsWith(".azure.com") || pathname.startsWith("/openai/v1") || has_more) return null;
  const listed = objectsIn(data);
  if (listed.length === 0) return "the model server lists no models; load or pull one";
  return listed.some((one) => takesOtherNames(one) || bareName(textOf(one.id)) === bareName(model))
    ? null
    : `the model server does not list ${model}; check OPENAI_MODEL`;
}
