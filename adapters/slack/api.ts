import { type Logger, LogLevel, webApi } from "@slack/bolt";
import { PlatformUnavailable, RateLimited, type SendFailure } from "../../src/domain/adapter.ts";
import { errorText } from "../../src/domain/text.ts";
import { SECOND_MS } from "../../src/infra/time.ts";
import type { SlackSettings } from "./settings.ts";

/** Slack may have done part of the work before one of these. */
const PARTLY_DONE = ["internal_error", "fatal_error", "request_timeout"];
export const BAD_TOKEN = ["invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"];
/** A bad token is among these, because the operator can mend it and the post should then go out. */
const PASSING = ["ratelimited", "rate_limited", "service_unavailable", ...BAD_TOKEN];

/** The SDK logs whole payloads. We report its failures ourselves, without them. */
export const quietLogger: Logger = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  setName() {},
  getLevel: () => LogLevel.ERROR,
};

/** The client's own retries are off: one lost response would make it post twice. */
export function clientOptions(settings: SlackSettings): webApi.WebClientOptions {
  return {
    slackApiUrl: settings.SLACK_API_URL,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: 8 * SECOND_MS,
    logger: quietLogger,
  };
}

/** Slack's own code for a failure, such as `is_archived`. */
export function errorCode(error: unknown): string | null {
  return error instanceof webApi.WebAPIPlatformError ? error.data.error : null;
}

export function toSendFailure(error: unknown): SendFailure {
  if (error instanceof webApi.WebAPIRateLimitedError) {
    return { outcome: "retry", reason: "rate limited", afterMs: Math.ceil(error.retryAfter * SECOND_MS) };
  }
  const code = errorCode(error);
  if (code === null || PARTLY_DONE.includes(code))
    return { outcome: "unknown", reason: code ?? errorText(error) };
  return { outcome: PASSING.includes(code) ? "retry" : "refused", reason: code };
}

/** Null when Slack says no, for instance for a missing scope. Throws when Slack cannot be asked just now. */
export async function ask<Answer>(question: () => Promise<Answer>): Promise<Answer | null> {
  try {
    return await question();
  } catch (error) {
    if (error instanceof PlatformUnavailable) throw error;
    const failure = toSendFailure(error);
    if (failure.outcome === "refused") return null;
    if (failure.outcome === "retry" && failure.afterMs)
      throw new RateLimited(`Slack: ${failure.reason}`, failure.afterMs);
    throw new PlatformUnavailable(`Slack: ${failure.reason}`);
  }
}
