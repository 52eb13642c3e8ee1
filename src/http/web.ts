import express, { type Request, type RequestHandler, Router } from "express";
import { LRUCache } from "lru-cache";
import { acceptFrom } from "../../adapters/web/chat.ts";
import type { DemoSetUp } from "../../adapters/web/page-types.ts";
import type { WebSettings } from "../../adapters/web/settings.ts";
import { streamTo } from "../../adapters/web/stream.ts";
import { isGuest, visitorOf } from "../../adapters/web/visitors.ts";
import type { Core } from "../app/core.ts";
import { findCustomerId } from "../customers/store.ts";
import { DEMO_PEOPLE } from "../demo/examples.ts";
import type { Readiness } from "../health/readiness.ts";
import { packagePath } from "../infra/package-path.ts";
import { MINUTE_MS } from "../infra/time.ts";
import { transcriptsIn } from "../messaging/transcript.ts";
import { isLocal, ownPagesOnly, pageHeaders, Refusal } from "./browser-rules.ts";
import { consoleRoutes } from "./console/routes.ts";
import { MAX_BODY_BYTES } from "./server.ts";
import { OpenStreams } from "./streams.ts";

/** Anyone can be a new guest, so guests are limited by their network address. */
const REQUESTS_A_MINUTE = 120;

export interface Site {
  core: Core;
  settings: WebSettings;
  /** It has the sample data, and listens on loopback only. */
  hasDemo: boolean;
  publicUrl(): string;
  readiness(): Promise<Readiness>;
}

function chatRoutes(
  { core: { desk, inbox }, settings }: Site,
  isDemo: (request: Request) => boolean,
): Router {
  const checks = { secret: settings.WEB_CHAT_SECRET, customerNamed: findCustomerId.bind(null, desk.db) };
  const transcripts = transcriptsIn(desk.db);
  const streams = new OpenStreams();
  const counts = new LRUCache<string, number>({ max: 100_000, ttl: MINUTE_MS, noUpdateTTL: true });

  async function visitor(request: Request): Promise<string> {
    const inDemo = isDemo(request);
    if (settings.WEB_CHAT_ORIGINS.length === 0 && !inDemo)
      throw new Refusal(404, "The web chat is off. WEB_CHAT_ORIGINS turns it on.");
    const found = await visitorOf(
      request.headers.authorization?.replace(/^Bearer /, "") ?? "",
      checks,
      inDemo,
    );
    if ("refusal" in found) throw new Refusal(401, found.refusal);
    if (found.warning && request.method === "POST") desk.log.warn(found.warning);
    const sender = isGuest(found.visitor) ? (request.ip ?? "") : found.visitor;
    const count = (counts.get(sender) ?? 0) + 1;
    counts.set(sender, count);
    if (count > REQUESTS_A_MINUTE)
      throw new Refusal(429, "That is too many requests. Try again in a minute.");
    return found.visitor;
  }

  return Router()
    .post("/messages", express.json({ limit: MAX_BODY_BYTES }), async (request, response) => {
      if (!(await acceptFrom(await visitor(request), request.body, inbox, request.ip ?? "")))
        throw new Refusal(400, "A message needs an id, and text or a press.");
      response.status(202).json({});
    })
    .get("/events", async (request, response) => {
      const reader = await visitor(request);
      const { have } = request.query;
      const options = {
        withTraces: isDemo(request),
        have: typeof have === "string" ? have.split(",") : null,
      };
      await streams.admit(reader, request.ip ?? "", () => streamTo(response, reader, transcripts, options));
    });
}

/** The routes for browsers: the web chat, the console and the demo. */
export function webRoutes(site: Site): Router {
  const { core, settings, hasDemo, publicUrl } = site;
  const isDemo = (request: Request): boolean => hasDemo && isLocal(request);
  const onlyInDemo: RequestHandler = (request, _response, next) =>
    next(isDemo(request) ? undefined : "route");
  const root = packagePath("dist", "pages");
  const page: RequestHandler = (_request, response) => response.sendFile("index.html", { root });
  const demo: DemoSetUp = { model: core.model?.name ?? null, people: DEMO_PEOPLE };
  const guards = [pageHeaders(), ownPagesOnly(publicUrl)];

  return Router()
    .get("/", onlyInDemo, pageHeaders(), page)
    .get("/", (_request, response) => response.redirect("/console"))
    .get("/console", pageHeaders(), page)
    .get("/chat", pageHeaders(settings.WEB_CHAT_ORIGINS), page)
    .get("/chat.js", (_request, response) => response.sendFile("chat.js", { root, maxAge: "5m" }))
    .use("/assets", express.static(`${root}/assets`, { immutable: true, maxAge: "1y" }))
    .get("/demo/api", onlyInDemo, ...guards, (_request, response) => response.json(demo))
    .use("/chat/api", ...guards, chatRoutes(site, isDemo))
    .use("/console/api", ...guards, consoleRoutes(site, isDemo));
}
