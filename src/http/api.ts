import express, { type RequestHandler, Router } from "express";
import { A2A } from "../../adapters/a2a/adapter.ts";
import { a2aRoutes } from "../../adapters/a2a/routes.ts";
import type { Intake } from "../domain/adapter.ts";
import type { Person } from "../domain/people.ts";
import { isLoopback } from "../infra/loopback.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { adapterStore } from "../messaging/adapter-store.ts";
import { transcriptsIn } from "../messaging/transcript.ts";
import { TOKEN, type Token, useToken } from "../people/tokens.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { Refusal } from "./browser-rules.ts";
import { MAX_BODY_BYTES } from "./webhooks.ts";

export interface ApiOptions {
  db: Sql;
  inbox: Intake;
  botName: string;
  toolboxFor(person: Person): Toolbox;
  publicUrl(): string;
}

/** Only a browser sends an origin, and only a local inspector's page has business here. */
const refuseBrowsers: RequestHandler = ({ headers }, _response, next) =>
  next(
    headers.origin === undefined || isLocalOrigin(headers.origin)
      ? undefined
      : new Refusal(403, "Pages of other sites may not call this."),
  );

function isLocalOrigin(origin: string): boolean {
  return URL.canParse(origin) && isLoopback(new URL(origin).hostname);
}

function requireToken(sql: Sql): RequestHandler {
  return async (request, response, next) => {
    const { authorization = "" } = request.headers;
    const refuse = (status: number, error: string): void => void response.status(status).json({ error });
    const secret = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    const token = secret ? await useToken(sql, secret) : null;
    if (!token) {
      response.set("www-authenticate", "Bearer");
      return refuse(401, "Send a token from `deskhand token create` as a bearer token.");
    }
    if (token.isOverLimit) {
      response.set("retry-after", String(60 - new Date().getSeconds()));
      return refuse(429, `This token allows ${token.requestsAMinute} requests a minute.`);
    }
    response.locals.token = token;
    next();
  };
}

/** The routes for other programs: MCP and A2A. */
export function apiRoutes({ db, inbox, botName, toolboxFor, publicUrl }: ApiOptions): Router {
  const guards = [refuseBrowsers, requireToken(db), express.json({ limit: MAX_BODY_BYTES })];
  const a2a = a2aRoutes(botName, () => `${publicUrl()}/a2a`, {
    intake: inbox,
    store: adapterStore(db, A2A),
    transcripts: transcriptsIn(db),
  });
  return Router()
    .all("/mcp", ...guards, async (request, response) => {
      // With no sessions there is no stream to open, and none to end.
      if (request.method !== "POST") return void response.status(405).set("allow", "POST").end();
      const { id, name, role, customerId }: Token = response.locals.token;
      // Loaded on first use, since many a service never has an MCP client.
      const { answerMcpRequest } = await import("../tools/mcp/http.ts");
      await answerMcpRequest(
        toolboxFor({ id: `${TOKEN}:${id}`, name, role, customerId }),
        request,
        response,
        request.body,
      );
    })
    .use("/.well-known/agent-card.json", a2a.card)
    .use("/a2a", ...guards, a2a.rpc);
}
