import { ModelError } from "../chat-model.ts";
import { OverLimit } from "./limits.ts";

interface ApiError {
  name?: string;
  message?: string;
  status?: number;
  code?: string;
  type?: string;
  headers?: Headers;
  cause?: unknown;
}

export interface Failure {
  error: ModelError;
  /** How long the server asks us to wait; null when another try cannot help. */
  retryAfterMs: number | null;
}

export function describeStatus(status: number): string {
  if (status === 401 || status === 403) return "the model server refused OPENAI_API_KEY";
  if (status === 404) return "the model server knows no such model; check OPENAI_MODEL and OPENAI_BASE_URL";
  return `the model server answered ${status}`;
}

/** Servers echo keys and prompts in their errors, so only the kind of failure is passed on. */
export function classifyFailure(thrown: unknown): Failure {
  const { name = "", message = "", status, code, type, headers, cause } = (thrown ?? {}) as ApiError;
  const final = (reason: string, isBadOutput = false): Failure => ({
    error: new ModelError(reason, isBadOutput, status),
    retryAfterMs: null,
  });

  // The client reports whatever its `fetch` throws as a failed connection.
  if (cause instanceof OverLimit) return { error: cause, retryAfterMs: null };
  if ([code, type].includes("insufficient_quota") || name === "InsufficientQuotaError") {
    return final("the model's quota is used up");
  }
  if (status === undefined) {
    const unreachable = /connection|fetch failed|terminated|timed out/i.test(message);
    if (!unreachable) return final("the model's answer could not be read", true);
    return {
      error: new ModelError("the model server cannot be reached; check OPENAI_BASE_URL"),
      retryAfterMs: 0,
    };
  }
  if (status !== 429 && status < 500) return final(describeStatus(status), status === 400 || status === 422);
  return {
    error: new ModelError(describeStatus(status)),
    retryAfterMs: Number(headers?.get?.("retry-after")) * 1000 || 0,
  };
}
