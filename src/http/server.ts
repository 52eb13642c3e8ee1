import { once } from "node:events";
import type { AddressInfo } from "node:net";
import express, { type ErrorRequestHandler, type Router } from "express";
import type { Webhook } from "../domain/adapter.ts";
import { SetupError } from "../domain/errors.ts";
import { errorText } from "../domain/text.ts";
import type { Readiness } from "../health/readiness.ts";
import type { Settings } from "../infra/config/settings.ts";
import { isSameSecret } from "../infra/hashing.ts";
import type { Log } from "../infra/log.ts";
import { SECOND_MS, within } from "../infra/time.ts";
import { Refusal } from "./browser-rules.ts";
import { rawBody, serveWebhook } from "./webhooks.ts";

export interface HttpServer {
  url: string;
  close(): Promise<void>;
}

export interface Routes {
  webhooks: Record<string, Webhook>;
  readiness(): Promise<Readiness>;
  metrics(): Promise<string>;
  routers: Router[];
}

function errorHandler(log: Log): ErrorRequestHandler {
  return (error: { status?: number }, _request, response, _next) => {
    const { status = 503 } = error;
    if (response.headersSent) return;
    if (status >= 500) log.error({ error: errorText(error) }, "A request failed, and was not acknowledged");
    const reason =
      status === 413 && !(error instanceof Refusal)
        ? "The body is over the limit of 1 MB."
        : status >= 500
          ? "That failed on our side. Try again."
          : errorText(error);
    response.status(status).type("text").send(reason);
  };
}

export async function serveHttp(
  settings: Settings,
  portSetting: "PORT" | "WORKER_PORT",
  routes: Routes,
  log: Log,
): Promise<HttpServer> {
  const { HOST, METRICS_TOKEN, [portSetting]: PORT } = settings;
  const app = express().disable("x-powered-by").disable("etag").set("trust proxy", "loopback, uniquelocal");
  app.get("/healthz", (_request, response) => {
    response.json({ status: "alive" });
  });
  app.get("/readyz", async (_request, response) => {
    const readiness = await routes.readiness();
    response.status(readiness.status === "unavailable" ? 503 : 200).json(readiness);
  });
  app.get("/metrics", async (request, response) => {
    if (METRICS_TOKEN && !isSameSecret(request.headers.authorization ?? "", `Bearer ${METRICS_TOKEN}`))
      response.status(401).type("text").send("Send METRICS_TOKEN as a bearer token.");
    else response.type("text/plain; version=0.0.4").send(await routes.metrics());
  });
  for (const [path, webhook] of Object.entries(routes.webhooks))
    app.post(path, rawBody, (request, response) => serveWebhook(webhook, request, response));
  app.use(...routes.routers, errorHandler(log));

  const server = app.listen(PORT, HOST);
  await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
    const remedy =
      error.code === "EADDRINUSE"
        ? `Stop what is using it, or set ${portSetting} to a free port.`
        : `Check HOST and ${portSetting}.`;
    throw new SetupError(`Cannot listen on ${HOST}:${PORT} (${error.code}). ${remedy}`);
  });
  return {
    url: `http://${HOST.includes(":") ? `[${HOST}]` : HOST}:${(server.address() as AddressInfo).port}`,
    // A request that is cut off was not acknowledged, and so comes again.
    close: () =>
      within(2 * SECOND_MS, once(server.close(), "close")).then(
        () => {},
        () => server.closeAllConnections(),
      ),
  };
}
