import {
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  UnsupportedProtocolVersionError,
} from "@modelcontextprotocol/client";
import { errorText } from "../../domain/text.ts";
import { SECOND_MS } from "../../infra/time.ts";
import type { PluginSettings } from "./settings.ts";

// These words are for the operator. An asker hears only that the system cannot be reached.

/** A shorter value, such as `true` or a port, would be found in innocent words. */
const SHORTEST_SECRET = 6;

/** A failure whose message already names the cause and the remedy. */
export class PluginFailure extends Error {}

/** The request was not let in, or never left, so the server has run nothing. */
export class NotAdmitted extends PluginFailure {}

export function seconds(ms: number): string {
  return `${ms / SECOND_MS} s`;
}

export function loginCommand(plugin: string): string {
  return `\`deskhand tools login ${plugin}\``;
}

/** Every value of a plug-in's entry that may be a secret. */
export function secretsOf({ env, headers, url, oauth, filledIn }: PluginSettings): string[] {
  const address = url ? new URL(url) : null;
  return [
    ...Object.values(env),
    // Also without the word before it, such as Bearer.
    ...Object.values(headers).flatMap((value) => [value, value.replace(/^\S+ +/, "")]),
    ...(address ? [address.password, address.pathname, ...address.searchParams.values()] : []),
    oauth.client_secret ?? "",
    ...filledIn,
  ];
}

export function hideSecrets(text: string, secrets: string[]): string {
  return secrets
    .flatMap((secret) => [secret, ...secret.split("\n")])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text);
}

/** Another system's words, made safe to store and show. Secrets go first, since a cut could leave half of one. */
export function quote(words: unknown, secrets: string[]): string {
  const text = words instanceof Error ? words.message : String(words);
  return errorText(hideSecrets(text, secrets)).replace(/\s+/g, " ").trim();
}

/** The system's code for a failed connection, such as ECONNREFUSED, which `fetch` keeps among its error's causes. */
export function networkCode(error: unknown): string | null {
  if (!(error instanceof Error)) return null;
  const { code } = error as { code?: unknown };
  if (typeof code === "string" && !(error instanceof SdkError)) return code;
  return networkCode(error instanceof AggregateError ? error.errors[0] : error.cause);
}

export function networkProblem(error: unknown, url: string | URL): string | null {
  const code = networkCode(error);
  const { host } = new URL(url);
  if (code === null) return null;
  if (code === "ECONNREFUSED")
    return `${host} refused the connection. Start that server, or correct the address`;
  if (code === "ENOTFOUND" || code === "EAI_AGAIN")
    return `the name ${host} could not be looked up. Correct the address, or check this machine's DNS`;
  if (code.includes("TIMEOUT") || code === "ETIMEDOUT")
    return `the connection to ${host} timed out. Check the address, and any firewall on the way`;
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code))
    return `the certificate of ${host} is not trusted (${code}). For a private CA, set NODE_EXTRA_CA_CERTS`;
  if (code === "ERR_SSL_WRONG_VERSION_NUMBER") return `${host} does not speak TLS. Correct the address`;
  return `the connection to ${host} failed (${code}). Look in that server's log`;
}

/** The body is left out, since it may repeat a call's arguments. */
function statusProblem(status: number, url: string): string {
  const endpoint = "Set url to its streamable HTTP endpoint, which often ends in /mcp";
  const isWrongPlace = status === 404 || status === 405;
  if (isWrongPlace && /\/sse\/?$/.test(new URL(url).pathname))
    return `it answered ${status}, as a server on the older SSE transport does, which Deskhand does not speak. ${endpoint}`;
  if (isWrongPlace)
    return `it answered ${status}: the path is wrong, or it speaks only the older SSE transport. ${endpoint}`;
  if (status < 400)
    return `it redirects elsewhere (${status}), which is not followed. Set url to the final address`;
  if (status === 429) return "it is limiting our requests (429). Wait, or have its limit raised";
  return status >= 500
    ? `it failed with ${status}. Look in that server's log`
    : `it refused the request with ${status}. Check its url and headers`;
}

function httpProblem(error: unknown, url: string): string | null {
  if (error instanceof SdkHttpError) return statusProblem(error.status, url);
  const isOtherContent = error instanceof SdkError && error.code === SdkErrorCode.ClientHttpUnexpectedContent;
  if (isOtherContent || error instanceof SyntaxError || (error instanceof Error && error.name === "ZodError"))
    return "it answered with something that is not MCP, such as a web page. Set url to its MCP endpoint";
  return networkProblem(error, url);
}

/** The cause and the remedy, with no secret in them. */
export function describeFailure(error: unknown, settings: PluginSettings): string {
  if (error instanceof PluginFailure) return error.message;
  const secrets = secretsOf(settings);
  if (error instanceof UnsupportedProtocolVersionError)
    return `it speaks only MCP ${quote(error.supported.join(", "), secrets)}, which Deskhand does not. Upgrade Deskhand, or run another release of that server`;
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
    return "it stopped answering, and a request timed out. Look in that server's log";
  if (error instanceof ProtocolError)
    return `it answered with an error (${quote(error, secrets)}). Look in that server's log`;
  const known = settings.url && httpProblem(error, settings.url);
  // `fetch` says only that it failed, and keeps the reason as the cause.
  const reason = (error instanceof TypeError && error.cause) || error;
  return known || `${quote(reason, secrets)}. Check its entry under mcpServers`;
}
