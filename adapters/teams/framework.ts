// The only file that imports botbuilder. Microsoft no longer supports it, so replacing it should touch nothing else.

import { type Activity, ConfigurationBotFrameworkAuthentication } from "botbuilder";
import {
  ConnectorClient,
  JwtTokenProviderFactory,
  ManagedIdentityAppCredentials,
  MicrosoftAppCredentials,
  PasswordServiceClientCredentialFactory,
  TokenCredentials,
} from "botframework-connector";
import type { SendFailure } from "../../src/domain/adapter.ts";
import { errorText } from "../../src/domain/text.ts";
import { SECOND_MS } from "../../src/infra/time.ts";
import { secretToken } from "./app-token.ts";
import { isAllowedService, type TeamsSettings } from "./settings.ts";

const ISSUER = "https://api.botframework.com";
const CALL_LIMIT_MS = 8 * SECOND_MS;
const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"];
/** Turned away before any work: our token, a clash with another write, the rate limit, maintenance. */
const TRY_AGAIN = [401, 412, 429, 503];

export class ConnectorError extends Error {
  readonly failure: SendFailure;
  readonly status: number | undefined;

  constructor(failure: SendFailure, status?: number) {
    super(failure.reason);
    this.failure = failure;
    this.status = status;
  }
}

export interface Member {
  id: string;
  name?: string;
  aadObjectId?: string;
  objectId?: string;
  tenantId?: string;
  userRole?: string;
  userPrincipalName?: string;
}

/** One attempt at each call. Every failure is a `ConnectorError`. */
export interface Connector {
  send(conversation: string, activity: object): Promise<string>;
  update(conversation: string, id: string, activity: object): Promise<void>;
  openPersonalChat(user: string, tenant: string | undefined): Promise<string>;
  member(conversation: string, user: string): Promise<Member>;
  members(
    conversation: string,
    continuationToken?: string,
  ): Promise<{ members?: Member[]; continuationToken?: string }>;
}

interface RestError {
  statusCode?: number;
  code?: string;
  response?: { headers?: { get(name: string): string | undefined } };
}

function toConnectorError(thrown: unknown): ConnectorError {
  const { statusCode: status, code = "", response } = thrown as RestError;
  const reason = status ? `${status} ${code}`.trim() : errorText(thrown) || code;
  if (status === undefined || status < 400) {
    return new ConnectorError({ outcome: NEVER_CONNECTED.includes(code) ? "retry" : "unknown", reason });
  }
  if (!TRY_AGAIN.includes(status))
    return new ConnectorError({ outcome: status >= 500 ? "unknown" : "refused", reason }, status);
  const afterMs = Number(response?.headers?.get("retry-after")) * SECOND_MS;
  return new ConnectorError({ outcome: "retry", reason, ...(afterMs > 0 && { afterMs }) }, status);
}

function tokenSource(settings: TeamsSettings): () => Promise<string | null> {
  if (settings.TEAMS_AUTH === "off") return async () => null;
  if (settings.TEAMS_AUTH === "secret") return secretToken(settings);
  const identity = new ManagedIdentityAppCredentials(
    settings.TEAMS_APP_ID ?? "",
    ISSUER,
    new JwtTokenProviderFactory(),
  );
  return () => identity.getToken();
}

export class BotFramework {
  /** Null when authentication is off. */
  readonly token: () => Promise<string | null>;
  private readonly settings: TeamsSettings;
  private readonly authentication: ConfigurationBotFrameworkAuthentication | null;
  private readonly clients = new Map<string, { token: string | null; client: ConnectorClient }>();

  constructor(settings: TeamsSettings) {
    this.settings = settings;
    this.token = tokenSource(settings);
    const keys = settings.TEAMS_OPENID_URL;
    this.authentication =
      settings.TEAMS_AUTH === "off"
        ? null
        : new ConfigurationBotFrameworkAuthentication(
            {
              ToBotFromChannelTokenIssuer: ISSUER,
              ToBotFromChannelOpenIdMetadataUrl: keys,
              ToBotFromEmulatorOpenIdMetadataUrl: keys,
            },
            // It is asked only whether a token's audience is our app.
            new PasswordServiceClientCredentialFactory(settings.TEAMS_APP_ID ?? "", ""),
            {
              requiredEndorsements: [],
              // The SDK also takes emulators' and skills' tokens, which are not tied to the service address.
              async validateClaims(claims) {
                if (!claims.some(({ type, value }) => type === "iss" && value === ISSUER))
                  throw new Error("Not from the channel");
              },
            },
          );
  }

  /** Whether Microsoft signed this request, for our app and this service address. Throws when its keys cannot be fetched. */
  async isGenuine(serviceUrl: string, authorization: string): Promise<boolean> {
    try {
      await this.authentication?.authenticateRequest(
        { channelId: "msteams", serviceUrl } as Activity,
        authorization,
      );
      return true;
    } catch (error) {
      const { name, statusCode } = error as Error & RestError;
      if (name === "FetchError" || statusCode === 500)
        throw new Error(`The signing keys cannot be fetched: ${errorText(error)}`);
      return false;
    }
  }

  connector(serviceUrl: string): Connector {
    const call = async <Result>(
      work: (api: ConnectorClient["conversations"], options: Record<string, unknown>) => Promise<Result>,
    ): Promise<Result> => {
      const { conversations } = await this.clientFor(serviceUrl);
      return work(conversations, { abortSignal: AbortSignal.timeout(CALL_LIMIT_MS) }).catch((error) => {
        throw toConnectorError(error);
      });
    };
    const bot = { id: `28:${this.settings.TEAMS_APP_ID ?? "deskhand"}`, name: "" };
    return {
      send: async (to, activity) =>
        (await call((api, options) => api.sendToConversation(to, { from: bot, ...activity }, options))).id ??
        "",
      async update(to, id, activity) {
        await call((api, options) => api.updateActivity(to, id, { from: bot, id, ...activity }, options));
      },
      async openPersonalChat(user, tenantId) {
        const chat = {
          isGroup: false,
          bot,
          members: [{ id: user, name: "" }],
          ...(tenantId && { tenantId }),
          channelData: { tenant: { id: tenantId } },
        };
        return (
          await call((api, options) =>
            api.createConversation(chat as Parameters<typeof api.createConversation>[0], options),
          )
        ).id;
      },
      member: (conversation, user) =>
        call((api, options) => api.getConversationMember(conversation, user, options)),
      members: (conversation, continuationToken) =>
        call((api, options) =>
          api.getConversationPagedMembers(
            conversation,
            Object.assign({ pageSize: 500, continuationToken: continuationToken as string }, options),
          ),
        ),
    };
  }

  private async clientFor(serviceUrl: string): Promise<ConnectorClient> {
    // Checked again here, since a stored address may be older than the settings.
    if (!isAllowedService(serviceUrl, this.settings))
      throw new ConnectorError({ outcome: "refused", reason: "the service host is not allowed" });
    const token = await this.token().catch((error) => {
      throw new ConnectorError({ outcome: "retry", reason: errorText(error) });
    });
    const known = this.clients.get(serviceUrl);
    if (known?.token === token) return known.client;

    const client = new ConnectorClient(token ? new TokenCredentials(token) : MicrosoftAppCredentials.Empty, {
      baseUri: serviceUrl,
    });
    // It would post again by itself after a 500 or a dropped connection, and has no option against that.
    const { pipeline } = (
      client as unknown as { client: { pipeline: { removePolicy(policy: { name: string }): void } } }
    ).client;
    for (const name of ["defaultRetryPolicy", "redirectPolicy"]) pipeline.removePolicy({ name });
    this.clients.set(serviceUrl, { token, client });
    return client;
  }
}
