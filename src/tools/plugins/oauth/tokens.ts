import { setTimeout as sleep } from "node:timers/promises";
import {
  OAuthError,
  OAuthErrorCode,
  type OAuthTokens,
  refreshAuthorization,
} from "@modelcontextprotocol/client";
import { errorText } from "../../../domain/text.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import { MINUTE_MS, SECOND_MS, within } from "../../../infra/time.ts";
import { loginCommand, NotAdmitted, secretsOf } from "../failures.ts";
import type { PluginSettings } from "../settings.ts";
import { clientOf, describeOAuthFailure, oauthFetch } from "./client.ts";
import { findLogin, type Login, pauseRefresh, releaseLease, replaceTokens, takeLease } from "./store.ts";

/** Well past a request's own limit: a refresh token that is spent twice may end the login. */
const LEASE_MS = MINUTE_MS;
const LEASE_POLL_MS = 100;
const SAVE_ATTEMPTS = 5;
/** How long a request waits for the refresh of a token that has not been refused. The refresh goes on without it. */
const EARLY_PATIENCE_MS = 3 * SECOND_MS;
const REFRESH_PAUSE_MS = 5 * MINUTE_MS;

const CLIENT_REFUSALS: string[] = [OAuthErrorCode.InvalidClient, OAuthErrorCode.UnauthorizedClient];

export interface Token {
  value: string;
  /** It was issued while this request waited. */
  isNew: boolean;
}

/**
 * A plug-in's access token, as all processes share it. One of them refreshes it under a lease, and the others wait
 * for the result. No database connection is held meanwhile.
 */
export class Tokens {
  private readonly plugin: string;
  private readonly settings: PluginSettings;
  private readonly db: Sql;
  /** By the token that is being replaced. */
  private readonly replacing = new Map<string, Promise<Token | null>>();
  private lastLoginId: string | null = null;
  private isStopping = false;

  constructor(plugin: string, settings: PluginSettings, db: Sql) {
    this.plugin = plugin;
    this.settings = settings;
    this.db = db;
  }

  /** Null if nobody has logged in. It is read for each request, so a login or a logout needs no restart. */
  async current(): Promise<Token | null> {
    const login = await this.read();
    if (!login) return null;
    const stored = { value: login.accessToken, isNew: false };
    if (!login.isDue || !login.refreshToken) return stored;
    // The stored one may still be good. If it is not, its 401 leads to the refresh, and to why that fails.
    return within(EARLY_PATIENCE_MS, this.replace(stored.value)).catch(() => stored);
  }

  /** The token to try in place of one that got a 401. Null when another would fare no better. */
  async afterRefusal({ value, isNew }: Token): Promise<Token | null> {
    if (isNew) {
      await pauseRefresh(this.db, this.plugin, value, REFRESH_PAUSE_MS).catch(databaseFailure);
      return null;
    }
    const login = await this.read();
    return login?.accessToken === value && login.isRefreshPaused ? null : this.replace(value);
  }

  /** Whether there has been a login or a logout since the last look. A refresh is neither. */
  async hasLoginChanged(): Promise<boolean> {
    const before = this.lastLoginId;
    await this.find();
    return this.lastLoginId !== before;
  }

  /** A process that ended in mid-refresh would take the only good refresh token with it. */
  async settled(): Promise<void> {
    this.isStopping = true;
    await Promise.allSettled(this.replacing.values());
  }

  private replace(stale: string): Promise<Token | null> {
    const replacing =
      this.replacing.get(stale) ?? this.refreshOrWait(stale).finally(() => this.replacing.delete(stale));
    this.replacing.set(stale, replacing);
    return replacing;
  }

  private async find(): Promise<Login | null> {
    const login = await findLogin(this.db, this.plugin, this.settings.url ?? "").catch(databaseFailure);
    this.lastLoginId = login?.id ?? null;
    return login;
  }

  private async read(): Promise<(Login & { accessToken: string }) | null> {
    const login = await this.find();
    if (!login) return null;
    if (login.accessToken === null) throw this.ended();
    return { ...login, accessToken: login.accessToken };
  }

  private ended(): NotAdmitted {
    return new NotAdmitted(`its login has expired or was revoked. Run ${loginCommand(this.plugin)} again`);
  }

  private async refreshOrWait(stale: string): Promise<Token | null> {
    while (!this.isStopping) {
      const leased = await takeLease(this.db, this.plugin, stale, LEASE_MS).catch(databaseFailure);
      if (leased) await this.refresh(leased, stale);
      const token = (await this.read())?.accessToken ?? null;
      if (token === null) return null;
      // A server may give the same token a longer life.
      if (leased || token !== stale) return { value: token, isNew: true };
      await sleep(LEASE_POLL_MS);
    }
    throw new NotAdmitted("Deskhand is stopping");
  }

  private async refresh({ registration, refreshToken }: Login, stale: string): Promise<void> {
    if (!refreshToken) {
      await releaseLease(this.db, this.plugin, stale).catch(databaseFailure);
      throw this.ended();
    }
    const { server, metadata, resource } = registration;
    const clientInformation = clientOf(registration, this.settings.oauth);
    const request = { metadata, resource, clientInformation, refreshToken, fetchFn: oauthFetch };
    const tokens = await refreshAuthorization(server, request).catch(async (error) => {
      if (error instanceof OAuthError && error.code === OAuthErrorCode.InvalidGrant) return null;
      await releaseLease(this.db, this.plugin, stale).catch(() => {});
      throw this.notRefreshed(error, [stale, refreshToken, clientInformation.client_secret ?? ""]);
    });
    await this.save(stale, tokens).catch(databaseFailure);
  }

  /** Tried again, since the old refresh token is spent and the new one is nowhere else. */
  private async save(stale: string, tokens: OAuthTokens | null): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await replaceTokens(this.db, this.plugin, stale, tokens);
      } catch (error) {
        if (attempt === SAVE_ATTEMPTS) throw error;
        await sleep(attempt * SECOND_MS);
      }
    }
  }

  private notRefreshed(error: unknown, secrets: string[]): NotAdmitted {
    const cause = describeOAuthFailure(error, [...secrets, ...secretsOf(this.settings)]);
    const login = loginCommand(this.plugin);
    const remedy =
      error instanceof OAuthError && CLIENT_REFUSALS.includes(error.code)
        ? `Correct oauth.client_secret if there is one, or else run ${login} again`
        : `The login is kept and tried again; if this lasts, run ${login}`;
    return new NotAdmitted(`its token could not be refreshed: ${cause}. ${remedy}`);
  }
}

function databaseFailure(error: unknown): never {
  throw new NotAdmitted(`its login could not be read or stored (${errorText(error)}). Check the database`);
}
