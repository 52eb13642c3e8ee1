import { OpenAIEmbeddings } from "@langchain/openai";
import { SECOND_MS, within } from "../../infra/time.ts";
import type { Embedder } from "../embedder.ts";
import { fetchWithinLimit, OverLimit } from "./limits.ts";

/** A local server on a CPU needs this long for a batch. */
const TIMEOUT_MS = 60 * SECOND_MS;
const MAX_BODY_BYTES = 30_000_000;

/** Servers echo keys and inputs in their errors, so only the kind of failure is passed on. */
function describeFailure(thrown: unknown): string {
  const { status, message = "", cause } = (thrown ?? {}) as Partial<Error> & { status?: number };
  if (cause instanceof OverLimit) return cause.message;
  if (status === 401 || status === 403) return "the embeddings server refused OPENAI_API_KEY";
  if (status === 404)
    return "the server knows no such model; check OPENAI_EMBEDDING_MODEL and OPENAI_BASE_URL";
  if (status) return `the embeddings server answered ${status}`;
  if (/timed out|no answer within/i.test(message)) return "the embeddings server did not answer in time";
  return /connection|fetch failed|terminated/i.test(message)
    ? "the embeddings server cannot be reached; check OPENAI_BASE_URL"
    : "the embeddings server's answer could not be read";
}

function isUsable(vector: unknown): boolean {
  return Array.isArray(vector) && vector.every(Number.isFinite) && vector.some((value) => value !== 0);
}

/** Any server that speaks OpenAI's embeddings. */
export class OpenAiEmbedder implements Embedder {
  readonly name: string;
  readonly isReady = true;
  private readonly client: OpenAIEmbeddings;
  private dimension: number | undefined;

  constructor(settings: { apiKey: string; baseUrl: string; model: string }) {
    this.name = settings.model;
    this.client = new OpenAIEmbeddings({
      model: settings.model,
      apiKey: settings.apiKey,
      configuration: { baseURL: settings.baseUrl, fetch: fetchWithinLimit(MAX_BODY_BYTES) },
      // By default the client decodes base64, even from a server that sent floats, and gets zeros.
      encodingFormat: "float",
      maxRetries: 0,
      maxConcurrency: Number.POSITIVE_INFINITY,
      timeout: TIMEOUT_MS,
    });
  }

  async embed(texts: string[]): Promise<number[][]> {
    // The library's own timeout ends when the headers arrive.
    const vectors = await within(TIMEOUT_MS, this.client.embedDocuments(texts)).catch((error: unknown) => {
      throw new Error(describeFailure(error));
    });
    if (!vectors.every(isUsable)) throw new Error("the embeddings server sent a zero or malformed vector");
    const dimension = this.dimension ?? vectors[0]?.length;
    if (vectors.some((vector) => vector.length !== dimension))
      throw new Error("the embeddings server sent vectors of different lengths");
    this.dimension = dimension;
    return vectors;
  }
}
