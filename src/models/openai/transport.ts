import { head, parseJson } from "../../domain/text.ts";
import { SECOND_MS } from "../../infra/time.ts";
import type { OnWords } from "../chat-model.ts";
import { objectOf, objectsIn, textOf } from "./json.ts";
import { fetchWithinLimit } from "./limits.ts";
import { StreamedCompletion } from "./stream.ts";

/** Far more than the longest answer, since some servers send the model's reasoning too. */
const MAX_BODY_BYTES = 1_000_000;
/** A stream wraps each token in a few hundred bytes. */
const MAX_STREAM_BYTES = 20_000_000;
const READ_LENGTH = 2000;

/** An error as the server sent it. It may echo the key or the prompt, and is not fit to be shown. */
export interface Refusal {
  status: number;
  code: string;
  param: string;
  message: string;
  retryAfterMs: number;
}

export class ServerRefused extends Error {
  readonly refusal: Refusal;

  constructor(refusal: Refusal) {
    super("the model server refused the request");
    this.refusal = refusal;
  }
}

/** Gemini sends a list, vLLM no wrapper, Ollama a bare text and FastAPI a `detail`. The SDK reads only OpenAI's shape. */
export function readRefusal({ status, headers }: Response, body: unknown): Refusal {
  const outer = objectOf(Array.isArray(body) ? body[0] : body);
  const error = { ...outer, ...objectOf(outer.error) };
  const details = objectsIn(error.detail ?? objectOf(error.message).detail).map(
    ({ loc, msg }) => `${[loc].flat().join(".")}: ${msg}`,
  );
  // OpenRouter passes on the words of the provider behind it.
  const passedOn = textOf(objectOf(error.metadata).raw);
  const own = [error.message, error.error, error.detail, details.join("; "), body].map(textOf).find(Boolean);
  return {
    status: status === 200 ? Number(error.code) || 500 : status,
    code: textOf(error.code) || textOf(error.type),
    param: textOf(error.param),
    message: head(`${own ?? ""} ${passedOn}`.trim(), READ_LENGTH),
    retryAfterMs: Number(headers.get("retry-after")) * SECOND_MS || 0,
  };
}

/** A `fetch` that gives the client one JSON answer, also for a stream, or throws `ServerRefused`. */
export function fetchAnswer(onWords: OnWords | undefined): typeof fetch {
  return async (address, options) => {
    const stream = new StreamedCompletion(onWords);
    const limit = onWords ? MAX_STREAM_BYTES : MAX_BODY_BYTES;
    const response = await fetchWithinLimit(limit, (chunk) => stream.add(chunk))(address, options);
    const text = await response.text();
    const body = stream.end() ?? parseJson(text) ?? text;
    // A gateway that has already sent its headers reports a failure with 200.
    if (!response.ok || objectOf(body).error) throw new ServerRefused(readRefusal(response, body));
    return Response.json(body);
  };
}
