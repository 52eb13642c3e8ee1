import {
  extractWWWAuthenticateParams,
  type FetchLike,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { loginCommand, NotAdmitted, quote } from "./failures.ts";
import type { Token, Tokens } from "./oauth/tokens.ts";
import { hasOwnAuthorization, type PluginSettings } from "./settings.ts";

function refusalOf(
  response: Response,
  plugin: string,
  settings: PluginSettings,
  isLoggedIn: boolean,
): string {
  const { resourceMetadataUrl, error, scope } = extractWWWAuthenticateParams(response);
  const login = loginCommand(plugin);
  if (response.status === 403) {
    if (error !== "insufficient_scope")
      return "it denied access (403). Give the account or key more rights there, or have this machine's address allowed";
    const needed = scope ? `the scope ${quote(scope, [])}` : "a scope";
    return isLoggedIn
      ? `the login lacks ${needed} (403). Add it to oauth.scopes, and run ${login}`
      : `the token lacks ${needed} (403). Put one that has it under headers`;
  }
  if (isLoggedIn) return `it refused the login's token (401). Run ${login} again`;
  if (hasOwnAuthorization(settings)) {
    const refused = "it refused the token in the Authorization header (401). Correct it under headers";
    return resourceMetadataUrl ? `${refused}, or remove that header and run ${login}` : refused;
  }
  if (resourceMetadataUrl) return `it needs an OAuth login (401). Run ${login}`;
  return Object.keys(settings.headers).length > 0
    ? `it refused the headers that were sent (401). Correct the key under headers, or run ${login} if it uses OAuth`
    : `it needs credentials (401). Put a key under headers, or run ${login} if it uses OAuth`;
}

/** Only a 401 is sent again, since the server has not run what it did not let in. Once, as the next token is new. */
async function fetchWith(
  tokens: Tokens | null,
  token: Token | null,
  url: string | URL,
  init: RequestInit | undefined,
): Promise<Response> {
  const headers = new Headers(init?.headers);
  if (token) headers.set("authorization", `Bearer ${token.value}`);
  const response = await fetch(url, { ...init, headers });
  if (response.status !== 401 || !tokens || !token) return response;
  await response.body?.cancel();
  const next = await tokens.afterRefusal(token);
  return next ? fetchWith(tokens, next, url, init) : response;
}

/**
 * The SDK's own handling of a 401 refreshes in each process apart, and does not say which token was refused.
 * It follows redirects only within the server's origin, so the token goes nowhere else.
 */
export function httpTransport(
  plugin: string,
  settings: PluginSettings,
  tokens: Tokens | null,
): StreamableHTTPClientTransport {
  const send: FetchLike = async (url, init) => {
    const token = (await tokens?.current()) ?? null;
    const response = await fetchWith(tokens, token, url, init);
    if (response.status !== 401 && response.status !== 403) return response;
    await response.body?.cancel();
    throw new NotAdmitted(refusalOf(response, plugin, settings, token !== null));
  };
  const { url = "", headers } = settings;
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers }, fetch: send });
}
