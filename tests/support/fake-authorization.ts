import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  InvalidGrantError,
  InvalidTargetError,
  ServerError,
} from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { mcpAuthRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import express from "express";
import { onTestFinished } from "vitest";
import { httpPlugin } from "./fake-plugin.ts";
import { respond } from "./servers.ts";

/**
 * A plug-in behind the SDK's own authorisation server, which checks clients, redirect addresses and PKCE.
 * Codes work once, tokens are for this plug-in alone, and a refresh token that is used twice ends its grant.
 */
export async function oauthPlugin(names = ["look", "refund"]) {
  const plugin = await httpPlugin(names);
  const resource = `${plugin.url}/mcp`;
  const [codes, access, refresh] = [new Map(), new Map(), new Map()];
  const authority = {
    clients: new Map(),
    grants: [],
    issued: [],
    refreshes: 0,
    denies: false,
    isDown: false,
    beforeRefresh: async () => {},
    expireTokens: () => access.clear(),
  };

  function issue(grant) {
    const tokens = {
      access_token: randomUUID(),
      refresh_token: randomUUID(),
      token_type: "Bearer",
      expires_in: 3600,
    };
    access.clear();
    access.set(tokens.access_token, grant);
    refresh.set(tokens.refresh_token, grant);
    grant.latest = tokens.refresh_token;
    authority.issued.push(tokens.access_token, tokens.refresh_token);
    return tokens;
  }

  function requireResource(given) {
    if (given?.href !== resource) throw new InvalidTargetError("Not for this resource");
  }

  const provider = {
    clientsStore: {
      getClient: (id) => authority.clients.get(id),
      registerClient: (client) => authority.clients.set(client.client_id, client).get(client.client_id),
    },
    async authorize(client, asked, response) {
      requireResource(asked.resource);
      const code = randomUUID();
      codes.set(code, { ...asked, client: client.client_id });
      const answer = authority.denies ? { error: "access_denied" } : { code };
      response.redirect(
        `${asked.redirectUri}?${new URLSearchParams({ ...answer, state: asked.state, iss: issuer })}`,
      );
    },
    challengeForAuthorizationCode: async (_client, code) => codes.get(code)?.codeChallenge,
    async exchangeAuthorizationCode(client, code, _verifier, redirectUri, target) {
      requireResource(target);
      const grant = codes.get(code);
      codes.delete(code);
      if (grant?.client !== client.client_id || grant.redirectUri !== redirectUri)
        throw new InvalidGrantError("Bad code");
      authority.grants.push(grant);
      return issue(grant);
    },
    async exchangeRefreshToken(_client, token, _scopes, target) {
      requireResource(target);
      if (authority.isDown) throw new ServerError(`Cannot look up ${token}`);
      authority.refreshes++;
      await authority.beforeRefresh();
      const grant = refresh.get(token);
      if (grant.latest !== token) grant.isRevoked = true;
      if (grant.isRevoked) throw new InvalidGrantError("Revoked");
      return issue(grant);
    },
    async revokeToken(_client, { token }) {
      refresh.get(token).isRevoked = true;
    },
  };

  const app = express();
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const issuer = `http://127.0.0.1:${server.address().port}/`;
  app.use(mcpAuthRouter({ provider, issuerUrl: new URL(issuer) }));

  const refused = [];
  plugin.intercept = async (request, response, body) => {
    // Not at a well-known address, so only the 401 leads here.
    if (request.url === "/about") respond(response, 200, { resource, authorization_servers: [issuer] });
    else {
      const token = request.headers.authorization?.replace("Bearer ", "");
      if (access.has(token) && !access.get(token).isRevoked) return false;
      refused.push({ token, method: body?.method });
      const challenge = `Bearer resource_metadata="${plugin.url}/about", scope="orders"`;
      respond(response, 401, {}, { "www-authenticate": challenge });
    }
    return true;
  };
  return Object.assign(plugin, { resource, authority, refused });
}
