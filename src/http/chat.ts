import express, { type Request, Router } from "express";
import { LRUCache } from "lru-cache";
import { acceptFrom } from "../../adapters/web/chat.ts";
import type { WebSettings } from "../../adapters/web/settings.ts";
import { streamTo } from "../../adapters/web/stream.ts";
import { isGuest, visitorOf } from "../../adapters/web/visitors.ts";
import { findCustomerId } from "../customers/store.ts";
import type { Intake } from "../domain/adapter.ts";
import type { Log } from "../infra/log.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { MINUTE_MS } from "../infra/time.ts";
import { transcriptsIn } from "../messaging/transcript.ts";
import { writingIn } from "../messaging/writing.ts";
import { Refusal } from "./browser-rules.ts";
import { MAX_BODY_BYTES } from "./server.ts";
import { OpenStreams } from "./streams.ts";

/** Anyone can be a new guest, so guests are limited by their network address. */
const REQUESTS_A_MINUTE = 120;

export interface ChatOptions {
  db: Sql;
  inbox: Intake;
  settings: WebSettings;
  log: Log;
  isDemo(request: Request): boolean;
}

/** What the web chat's page calls. */
export function chatRoutes({ db, inbox, settings, log, isDemo }: ChatOptions): Router {
  const checks = { secret: settings.WEB_CHAT_SECRET, customerNamed: findCustomerId.bind(null, db) };
  const transcripts = { ...transcriptsIn(db), writingIn: (key: string) => writingIn(db, key) };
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
    if (found.warning && request.method === "POST") log.warn(found.warning);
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
