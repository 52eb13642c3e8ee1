import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from "@modelcontextprotocol/client";
import { sha256 } from "../../../infra/hashing.ts";
import { maybeOne, type Sql } from "../../../infra/postgres/database.ts";

/** Kept as it was at the login, so that a refresh token goes only to the server that issued it. */
export interface Registration {
  server: string;
  metadata: AuthorizationServerMetadata;
  resource?: string | undefined;
  client: OAuthClientInformationMixed;
}

export interface Login {
  /** A refresh keeps it. */
  id: string;
  registration: Registration;
  /** Null once the authorisation server has ended the login. */
  accessToken: string | null;
  refreshToken: string | null;
  isDue: boolean;
  isRefreshPaused: boolean;
}

const COLUMNS = `id, registration, access_token as "accessToken", refresh_token as "refreshToken",
  coalesce(refresh_at <= now(), false) as "isDue", coalesce(refresh_paused_until > now(), false) as "isRefreshPaused"`;

/** A token is replaced a minute before its end, or a tenth of its life if that is less. */
function secondsToRefresh({ expires_in: life }: OAuthTokens): number | null {
  return life && life > 0 ? life - Math.min(60, life / 10) : null;
}

export function findLogin(sql: Sql, plugin: string, url: string): Promise<Login | null> {
  const query = `select ${COLUMNS} from plugin_logins where plugin = $1 and url_hash = $2`;
  return maybeOne<Login>(sql, query, [plugin, sha256(url)]);
}

export async function saveLogin(
  sql: Sql,
  plugin: string,
  url: string,
  registration: Registration,
  tokens: OAuthTokens,
): Promise<void> {
  await sql.query(
    `insert into plugin_logins (plugin, url_hash, registration, access_token, refresh_token, refresh_at)
     values ($1, $2, $3, $4, $5, now() + make_interval(secs => $6))
     on conflict (plugin) do update set url_hash = $2, registration = $3, access_token = $4, refresh_token = $5,
       id = excluded.id, refresh_at = excluded.refresh_at, refreshing_until = null, refresh_paused_until = null`,
    [plugin, sha256(url), registration, tokens.access_token, tokens.refresh_token, secondsToRefresh(tokens)],
  );
}

export function deleteLogin(sql: Sql, plugin: string): Promise<Login | null> {
  return maybeOne<Login>(sql, `delete from plugin_logins where plugin = $1 returning ${COLUMNS}`, [plugin]);
}

// Each step of a refresh names the token that it replaces, so it cannot undo a login or a logout that came between.

/** The login, if this caller may now spend its refresh token. Null while another does, or has done. */
export function takeLease(sql: Sql, plugin: string, stale: string, leaseMs: number): Promise<Login | null> {
  return maybeOne<Login>(
    sql,
    `update plugin_logins set refreshing_until = now() + $3 * interval '1 millisecond'
     where plugin = $1 and access_token = $2 and coalesce(refreshing_until <= now(), true) returning ${COLUMNS}`,
    [plugin, stale, leaseMs],
  );
}

export async function releaseLease(sql: Sql, plugin: string, stale: string): Promise<void> {
  const query = "update plugin_logins set refreshing_until = null where plugin = $1 and access_token = $2";
  await sql.query(query, [plugin, stale]);
}

export async function pauseRefresh(
  sql: Sql,
  plugin: string,
  refused: string,
  pauseMs: number,
): Promise<void> {
  await sql.query(
    `update plugin_logins set refresh_paused_until = now() + $3 * interval '1 millisecond'
     where plugin = $1 and access_token = $2`,
    [plugin, refused, pauseMs],
  );
}

/** With null, the login has ended. */
export async function replaceTokens(
  sql: Sql,
  plugin: string,
  stale: string,
  tokens: OAuthTokens | null,
): Promise<void> {
  await sql.query(
    `update plugin_logins set access_token = $3, refresh_token = $4, refresh_at = now() + make_interval(secs => $5),
       refreshing_until = null, refresh_paused_until = null
     where plugin = $1 and access_token = $2`,
    [plugin, stale, tokens?.access_token, tokens?.refresh_token, tokens && secondsToRefresh(tokens)],
  );
}
