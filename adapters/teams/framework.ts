// The only file that imports botbuilder. Microsoft no longer supports it, so replacing it should touch nothing else.

import { type Activity, ConfigurationBotFrameworkAuthentication } from "botbuilder";
import {
  ConnectorClient,
  JwtTokenProviderFactory,
  ManagedIdentityAppCredentials,
  MicrosoftAppCredentials,
  PasswordServiceClientCredentialFactory,
  TeamsConnectorClient,
  TokenCredentials,
} from "botframework-connector";
import { ConnectorMappers } from "botframework-connector/lib/connectorApi/connectorClient.js";
import { PlatformUnavailable, RateLimited, type SendFailure } from "../../src/domain/adapter.ts";
import { errorText } from "../../src/domain/text.ts";
import { SECOND_MS } from "../../src/infra/time.ts";
import { secretToken } from "./app-token.ts";
import { isAllowedService, type TeamsSettings } from "./settings.ts";

const ISSUER = "https://api.botframework.com";
const CALL_LIMIT_MS = 8 * SECOND_MS;
const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"];
/** Turned away before any work: our token, a clash with another write, the rate limit, maintenance. */
const TRY_AGAIN = [401, 412, 429, 503];

// The SDK would send only an entity's `type`, `text` and `mentioned`. Labels, citations and streams are in other fields.
ConnectorMappers.Entity.type.additionalProperties = { type: { name: "Object" } };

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

export interface ListedChannel {
  id?: string;
  name?: string;
  type?: string;
}

/** One attempt at each call. Every failure is a `ConnectorError`. */
export interface Connector {
  send(conversation: string, activity: object): Promise<string>;
  update(conversation: string, id: string, activity: object): Promise<void>;
  remove(conversation: string, id: string): Promise<void>;
  openPersonalChat(user: string, tenant: string | undefined): Promise<string>;
  member(conversation: string, user: string): Promise<Member>;
  members(
    conversation: string,
    continuationToken?: string,
  ): Promise<{ members?: Member[]; continuationToken?: string }>;
  /** A team's standard channels, and perhaps others. The first has the team's own id, and no name. */
  channels(team: string): Promise<ListedChannel[]>;
}

interface Clients {
  token: string | null;
  conversations: ConnectorClient["conversations"];
  teams: TeamsConnectorClient["teams"];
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

/** For a look-up: null when Teams says no. Throws when it cannot be asked just now. */
export async function ask<Answer>(question: () => Promise<Answer>): Promise<Answer | null> {
  try {
    return await question();
  } catch (error) {
    if (!(error instanceof ConnectorError)) throw error;
    const { failure, message } = error;
    if (failure.outcome === "refused") return null;
    if (failure.outcome === "retry" && failure.afterMs)
      throw new RateLimited(`Teams: ${message}`, failure.afterMs);
    throw new PlatformUnavailable(`Teams: ${message}`);
  }
}

/** The SDK would post again by itself after a 500 or a dropped connection, and has no option against that. */
function withoutRetries<Client>(client: Client): Client {
  const { pipeline } = (client as { client: { pipeline: { removePolicy(policy: { name: string }): void } } })
    .client;
  for (const name of ["defaultRetryPolicy", "redirectPolicy"]) pipeline.removePolicy({ name });
  return client;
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
  private readonly clients = new Map<string, Clients>();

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
      work: (api: Clients, options: Record<string, unknown>) => Promise<Result>,
    ): Promise<Result> => {
      const clients = await this.clientsFor(serviceUrl);
      return work(clients, { abortSignal: AbortSignal.timeout(CALL_LIMIT_MS) }).catch((error) => {
        throw toConnectorError(error);
      });
    };
    const bot = { id: `28:${this.settings.TEAMS_APP_ID ?? "deskhand"}`, name: "" };
    return {
      async send(to, activity) {
        const { id = "" } = await call(({ conversations }, options) =>
          conversations.sendToConversation(to, { from: bot, ...activity }, options),
        );
        return id;
      },
      async update(to, id, activity) {
        await call(({ conversations }, options) =>
          conversations.updateActivity(to, id, { from: bot, id, ...activity }, options),
        );
      },
      async remove(to, id) {
        await call(({ conversations }, options) => conversations.deleteActivity(to, id, options));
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
          await call(({ conversations }, options) =>
            conversations.createConversation(
              chat as Parameters<typeof conversations.createConversation>[0],
              options,
            ),
          )
        ).id;
      },
      member: (conversation, user) =>
        call(({ conversations }, options) =>
          conversations.getConversationMember(conversation, user, options),
        ),
      members: (conversation, continuationToken) =>
        call(({ conversations }, options) =>
          conversations.getConversationPagedMembers(
            conversation,
            Object.assign({ pageSize: 500, continuationToken: continuationToken as string }, options),
          ),
        ),
      channels: async (team) =>
        (await call(({ teams }, options) => teams.fetchChannelList(team, options))).conversations ?? [],
    };
  }

  private async clientsFor(serviceUrl: string): Promise<Clients> {
    // Checked again here, since a stored address may be older than the settings.
    if (!isAllowedService(serviceUrl, this.settings))
      throw new ConnectorError({ outcome: "refused", reason: "the service host is not allowed" });
    const token = await this.token().catch((error) => {
      throw new ConnectorError({ outcome: "retry", reason: errorText(error) });
    });
    const known = this.clients.get(serviceUrl);
    if (known?.token === token) return known;

    const credentials = token ? new TokenCredentials(token) : MicrosoftAppCredentials.Empty;
    const { conversations } = withoutRetries(new ConnectorClient(credentials, { baseUri: serviceUrl }));
    const { teams } = withoutRetries(new TeamsConnectorClient(credentials, { baseUri: serviceUrl }));
    const clients = { token, conversations, teams };
    this.clients.set(serviceUrl, clients);
    return clients;
  }
}
