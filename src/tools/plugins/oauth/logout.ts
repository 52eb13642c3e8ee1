import { selectClientAuthMethod } from "@modelcontextprotocol/client";
import { isLoopback } from "../../../infra/loopback.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import type { OAuthSettings } from "../settings.ts";
import { clientOf, oauthFetch } from "./client.ts";
import { deleteLogin, type Login } from "./store.ts";

/** As RFC 7009 has it, for which the SDK has no client. Says whether the server agreed. */
async function revoke(
  { registration, accessToken, refreshToken }: Login,
  oauth?: OAuthSettings,
): Promise<boolean> {
  const { metadata } = registration;
  const token = refreshToken ?? accessToken;
  if (!token) return true;
  if (!("revocation_endpoint" in metadata) || typeof metadata.revocation_endpoint !== "string") return false;
  const endpoint = new URL(metadata.revocation_endpoint);
  if (endpoint.protocol !== "https:" && !isLoopback(endpoint.hostname)) return false;

  const client = clientOf(registration, oauth);
  const { client_id, client_secret = "" } = client;
  const method = selectClientAuthMethod(client, metadata.token_endpoint_auth_methods_supported ?? []);
  const body = new URLSearchParams({ token });
  const headers = new Headers();
  if (method === "client_secret_basic")
    headers.set("authorization", `Basic ${btoa(`${client_id}:${client_secret}`)}`);
  else body.set("client_id", client_id);
  if (method === "client_secret_post") body.set("client_secret", client_secret);
  const response = await oauthFetch(endpoint, { method: "POST", redirect: "manual", headers, body });
  await response.body?.cancel();
  return response.ok;
}

/** Deletes a login, whatever its server says. `oauth` is missing for a plug-in that has left the policy. */
export async function logOut(
  sql: Sql,
  plugin: string,
  oauth?: OAuthSettings,
): Promise<"revoked" | "deleted" | "no login"> {
  const login = await deleteLogin(sql, plugin);
  if (!login) return "no login";
  return (await revoke(login, oauth).catch(() => false)) ? "revoked" : "deleted";
}
