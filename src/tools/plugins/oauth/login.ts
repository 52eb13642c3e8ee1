import { randomBytes } from "node:crypto";
import {
  type AuthorizationServerMetadata,
  auth,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthServerInfo,
  type OAuthTokens,
  RegistrationRejectedError,
} from "@modelcontextprotocol/client";
import { SetupError } from "../../../domain/errors.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import { MINUTE_MS, TimedOut, within } from "../../../infra/time.ts";
import { quote, secretsOf } from "../failures.ts";
import { hasOwnAuthorization, type OAuthSettings, type PluginSettings } from "../settings.ts";
import { describeOAuthFailure, oauthFetch } from "./client.ts";
import { awaitRedirect, type Redirect, type Terminal } from "./redirect.ts";
import { type Registration, saveLogin } from "./store.ts";

const PATIENCE_MINUTES = 10;
/** A client that was registered by hand needs an address that is known beforehand. */
const CONFIGURED_REDIRECT_URI = "http://127.0.0.1:8976/callback";
const REGISTER_BY_HAND = `Register an app there with the redirect address ${CONFIGURED_REDIRECT_URI}, and set oauth.client_id and oauth.client_secret.`;

interface Discovery extends OAuthServerInfo {
  authorizationServerMetadata: AuthorizationServerMetadata;
  /** What the server's 401 asked for. */
  scope: string | undefined;
}

/** The server's 401 names its metadata. Without one, the well-known addresses are tried. */
async function discover(url: string, { headers, oauth }: PluginSettings): Promise<Discovery> {
  const response = await oauthFetch(url, {
    method: "POST",
    redirect: "manual",
    headers: {
      ...headers,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" }),
  });
  await response.body?.cancel();
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(response);
  const found = await discoverOAuthServerInfo(url, { resourceMetadataUrl, fetchFn: oauthFetch });
  const metadata = found.authorizationServerMetadata;
  if (!metadata)
    throw new SetupError(
      "It publishes no OAuth metadata. Check its url. If it takes a key, put that under headers.",
    );
  if (!oauth.client_id && !metadata.registration_endpoint)
    throw new SetupError(`It does not let clients register themselves. ${REGISTER_BY_HAND}`);
  return { ...found, authorizationServerMetadata: metadata, scope };
}

/** Holds what the SDK's flow produces, in memory, so that a login that fails leaves the last one as it was. */
class LoginFlow implements OAuthClientProvider {
  readonly redirectUrl: string;
  readonly clientMetadata: OAuthClientProvider["clientMetadata"];
  readonly sdkLogger = {};
  readonly state: () => string;
  readonly discoveryState: () => Discovery;
  client: OAuthClientInformationMixed | undefined;
  page: URL | undefined;
  resource: string | undefined;
  granted: OAuthTokens | undefined;
  private verifier = "";

  constructor({ client_id, client_secret }: OAuthSettings, discovery: Discovery, uri: string, state: string) {
    this.redirectUrl = uri;
    const methods = discovery.authorizationServerMetadata.token_endpoint_auth_methods_supported;
    this.clientMetadata = {
      client_name: "Deskhand",
      redirect_uris: [uri],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: ["none", "client_secret_basic", "client_secret_post"].find((method) =>
        methods?.includes(method),
      ),
    };
    this.state = () => state;
    this.discoveryState = () => discovery;
    this.client = client_id ? { client_id, client_secret } : undefined;
  }

  clientInformation(): OAuthClientInformationMixed | undefined {
    return this.client;
  }

  saveClientInformation(client: OAuthClientInformationMixed): void {
    this.client = client;
  }

  tokens(): undefined {}

  saveTokens(tokens: OAuthTokens): void {
    this.granted = tokens;
  }

  saveResourceUrl(resource: string): void {
    this.resource = resource;
  }

  redirectToAuthorization(page: URL): void {
    this.page = page;
  }

  saveCodeVerifier(verifier: string): void {
    this.verifier = verifier;
  }

  codeVerifier(): string {
    return this.verifier;
  }
}

async function codeFrom({ answer }: Redirect): Promise<{ authorizationCode: string; iss?: string }> {
  const parameters = await within(PATIENCE_MINUTES * MINUTE_MS, answer);
  const authorizationCode = parameters.get("code");
  if (authorizationCode) return { authorizationCode, iss: parameters.get("iss") ?? undefined };
  const why = [parameters.get("error") ?? "no code came back", parameters.get("error_description")];
  throw new SetupError(`Access was not granted (${quote(why.filter(Boolean).join(": "), [])}).`);
}

async function authorise(
  url: string,
  settings: PluginSettings,
  terminal: Terminal,
): Promise<{ registration: Registration; tokens: OAuthTokens }> {
  const { oauth } = settings;
  const discovery = await discover(url, settings);
  const state = randomBytes(24).toString("base64url");
  const fixedUri = oauth.redirect_uri ?? (oauth.client_id ? CONFIGURED_REDIRECT_URI : undefined);
  const redirect = await awaitRedirect(fixedUri, state, terminal);
  const flow = new LoginFlow(oauth, discovery, redirect.uri, state);
  try {
    const request = {
      serverUrl: url,
      scope: oauth.scopes?.join(" ") ?? discovery.scope,
      fetchFn: oauthFetch,
    };
    await auth(flow, request);
    terminal.tell(
      `Open this address in a browser, and allow access:\n\n${flow.page?.href}\n\n` +
        "If the browser is on another machine, it will end at a page that does not load. Paste that page's address here.",
    );
    await auth(flow, { ...request, ...(await codeFrom(redirect)) });
  } finally {
    redirect.close();
  }
  const { client, resource, granted: tokens } = flow;
  if (!client || !tokens) throw new SetupError("No token was issued.");
  const registration = {
    server: discovery.authorizationServerUrl,
    metadata: discovery.authorizationServerMetadata,
    resource,
    client: oauth.client_id ? { client_id: oauth.client_id } : client,
  };
  return { registration, tokens };
}

function whyFailed(error: unknown, settings: PluginSettings): string {
  if (error instanceof SetupError) return error.message;
  if (error instanceof TimedOut)
    return `No answer came in ${PATIENCE_MINUTES} minutes. Run the command again.`;
  const cause = describeOAuthFailure(error, secretsOf(settings));
  return error instanceof RegistrationRejectedError
    ? `It would not register Deskhand (${cause}). ${REGISTER_BY_HAND}`
    : `The cause: ${cause}.`;
}

/** Has a person allow access, and stores the tokens. Says whether they can be refreshed. */
export async function logIn(
  sql: Sql,
  plugin: string,
  settings: PluginSettings,
  terminal: Terminal,
): Promise<{ canRefresh: boolean }> {
  const { url } = settings;
  if (!url)
    throw new SetupError(
      `${plugin} is a command, which takes its credentials from env. Only a url has a login.`,
    );
  if (hasOwnAuthorization(settings))
    throw new SetupError(
      `${plugin} has an Authorization header, which is sent in place of a login. Remove it first.`,
    );
  const { registration, tokens } = await authorise(url, settings, terminal).catch((error) => {
    throw new SetupError(`Could not log in to ${plugin}. ${whyFailed(error, settings)}`);
  });
  await saveLogin(sql, plugin, url, registration, tokens);
  return { canRefresh: tokens.refresh_token !== undefined };
}
