import { type FetchLike, type OAuthClientInformationMixed, OAuthError } from "@modelcontextprotocol/client";
import { SECOND_MS } from "../../../infra/time.ts";
import { networkProblem, PluginFailure, quote, seconds } from "../failures.ts";
import type { OAuthSettings } from "../settings.ts";
import type { Registration } from "./store.ts";

const REQUEST_LIMIT_MS = 20 * SECOND_MS;

/** For discovery and the authorisation server. The SDK sets no time limit of its own. */
export const oauthFetch: FetchLike = (url, init) =>
  fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_LIMIT_MS) }).catch((error) => {
    const isLate = error.name === "TimeoutError";
    const late = `${new URL(url).host} did not answer within ${seconds(REQUEST_LIMIT_MS)}`;
    const problem = isLate ? late : networkProblem(error, url);
    throw problem ? new PluginFailure(problem) : error;
  });

/** A configured secret is read from the policy each time, so it can be changed without a new login. */
export function clientOf({ client }: Registration, oauth?: OAuthSettings): OAuthClientInformationMixed {
  const isConfigured = oauth?.client_secret && oauth.client_id === client.client_id;
  return isConfigured ? { ...client, client_secret: oauth.client_secret } : client;
}

export function describeOAuthFailure(error: unknown, secrets: string[]): string {
  // JSON's complaint quotes the body, which may hold tokens.
  if (error instanceof SyntaxError) return "the authorisation server's answer was not JSON";
  if (!(error instanceof OAuthError)) return quote(error, secrets);
  // So does the SDK's, when the body is not an OAuth error.
  const [words = ""] = error.message.split(/:? ?Invalid OAuth error response/);
  const detail = words && words !== error.code ? ` (${words})` : "";
  return quote(`the authorisation server answered ${error.code}${detail}`, secrets);
}
