import { type ChatMessage, ModelError, ModelRefusal } from "../chat-model.ts";
import { CONTEXT_ADVICE, isTooLong } from "./context.ts";
import { OverLimit } from "./limits.ts";
import { withoutEchoes } from "./masking.ts";
import { type Refusal, ServerRefused } from "./transport.ts";

export const BAD_KEY = "the model server refused OPENAI_API_KEY";
export const UNREACHABLE = "the model server cannot be reached; check OPENAI_BASE_URL";

export function isBadKey({ status, message }: Refusal): boolean {
  return (
    status === 401 ||
    (status < 500 && /(?:invalid|incorrect|valid) api.?key|api.?key (?:not valid|expired)/i.test(message))
  );
}

function isOutOfQuota({ status, code }: Refusal): boolean {
  return status === 402 || code === "insufficient_quota";
}

function summaryOf(refusal: Refusal): string {
  const { status } = refusal;
  if (isBadKey(refusal)) return BAD_KEY;
  if (isOutOfQuota(refusal)) return "the model's quota is used up";
  if (isTooLong(refusal)) return `the request is too long for the model; ${CONTEXT_ADVICE}`;
  if (status === 403) return "the key may not use this model; check OPENAI_MODEL and the key's permissions";
  if (status === 404) return "the model server knows no such model; check OPENAI_MODEL and OPENAI_BASE_URL";
  return status === 429 || status >= 500
    ? `the model server answered ${status}`
    : "the model server refused the request";
}

/** The fault lies in this one request, and says nothing of the next. */
export function isAboutRequest(refusal: Refusal): boolean {
  return isTooLong(refusal) || ([400, 413, 422].includes(refusal.status) && !isBadKey(refusal));
}

export function refusalError(refusal: Refusal, mask: (text: string) => string): ModelRefusal {
  const { status, code, param, message } = refusal;
  const labels = [status, ...[code, param].filter(Boolean).map(mask)].join(", ");
  return new ModelRefusal(
    summaryOf(refusal),
    `(${labels})${message && `: ${mask(message)}`}`,
    isAboutRequest(refusal),
  );
}

/** What the client threw, as the server's refusal or as an error of ours. */
export function readFailure(thrown: unknown, sent: ChatMessage[]): Refusal | ModelError {
  const { message = "", cause } = (thrown ?? {}) as Partial<Error>;
  // The client reports whatever its `fetch` throws as a failed connection.
  if (cause instanceof ServerRefused)
    return { ...cause.refusal, message: withoutEchoes(cause.refusal.message, sent) };
  if (cause instanceof OverLimit) return cause;
  return /connection|fetch failed|terminated|timed out/i.test(message)
    ? new ModelError(UNREACHABLE)
    : new ModelError("the model's answer could not be read; check OPENAI_BASE_URL", true);
}

/** How long the server asks us to wait. Null when the same request would fail again. */
export function retryAfterMs(failure: Refusal | ModelError): number | null {
  if (failure instanceof ModelError) return failure.isBadOutput ? null : 0;
  const isPassing =
    (failure.status === 429 || failure.status >= 500) && !isOutOfQuota(failure) && !isTooLong(failure);
  return isPassing ? failure.retryAfterMs : null;
}
