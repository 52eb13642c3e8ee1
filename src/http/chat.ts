import express, { type Request, Router } from "express";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { acceptFrom, messageSchema } from "../../adapters/web/chat.ts";
import type { WebSettings } from "../../adapters/web/settings.ts";
import { streamTo } from "../../adapters/web/stream.ts";
import { isGuest, visitorOf } from "../../adapters/web/visitors.ts";
import { findCustomerId } from "../customers/store.ts";
import type { Policy } from "../desk/policy/schema.ts";
import { pageOnSite } from "../desk/reply-mail.ts";
import type { Intake } from "../domain/adapter.ts";
import type { Changes } from "../domain/changes.ts";
import { address } from "../domain/people.ts";
import { MOST_SIGN_INS, WEB } from "../domain/web.ts";
import type { Log } from "../infra/log.ts";
import type { Database } from "../infra/postgres/database.ts";
import { MINUTE_MS } from "../infra/time.ts";
import { markSeen, notePage } from "../messaging/visits.ts";
import type { TicketCommands } from "../tickets/commands.ts";
import { Refusal } from "./browser-rules.ts";
import { CHAT_FILES, chatFileRoutes } from "./chat/files.ts";
import { carryOver, endsWithSignOut, historyOf, linkFormerGuest, noteChatEnded } from "./chat/history.ts";
import { chatSource } from "./chat/view.ts";
import { refusedAs } from "./files.ts";
import { OpenStreams } from "./streams.ts";
import { MAX_BODY_BYTES } from "./webhooks.ts";

/** Anyone can be a new guest, so guests are limited by their network address. */
const REQUESTS_A_MINUTE = 120;

const seenSchema = z.object({
  /** An entry's id. */
  post: z
    .string()
    .regex(/^p\d{1,18}$/)
    .optional(),
  page: z.string().optional(),
});

const signedOutSchema = z.object({
  customers: z
    .array(z.union([z.object({ external_id: z.string() }), z.object({ id: z.string() })]))
    .max(MOST_SIGN_INS),
});

export interface ChatOptions {
  db: Database;
  inbox: Intake;
  changes: Changes;
  settings: WebSettings;
  log: Log;
  /** Of the policy in force. */
  desk(): { policy: Policy; tickets: TicketCommands };
  isDemo(request: Request): boolean;
}

/** What the web chat's page calls. */
export function chatRoutes({ db, inbox, changes, settings, log, desk, isDemo }: ChatOptions): Router {
  const checks = { secret: settings.WEB_CHAT_SECRET, customerNamed: findCustomerId.bind(null, db) };
  const json = express.json({ limit: MAX_BODY_BYTES });
  const streams = new OpenStreams();
  const counts = new LRUCache<string, number>({ max: 100_000, ttl: MINUTE_MS, noUpdateTTL: true });
  const mayUpload = (sender: string): boolean => !isGuest(sender) || desk().policy.web_chat.guest_uploads;

  /** Receipts and files have allowances of their own, so that they cannot hold up a message. */
  async function visitor(request: Request, allowance = "chat"): Promise<string> {
    const inDemo = isDemo(request);
    if (settings.WEB_CHAT_ORIGINS.length === 0 && !inDemo)
      throw new Refusal(404, "The web chat is off. WEB_CHAT_ORIGINS turns it on.");
    const found = await visitorOf(
      request.headers.authorization?.replace(/^Bearer /, "") ?? "",
      checks,
      inDemo,
    );
    if ("refusal" in found) throw new Refusal(401, found.refusal);
    if (found.warning && request.path === "/messages") log.warn(found.warning);
    const sender = `${allowance} ${isGuest(found.visitor) ? request.ip : found.visitor}`;
    const count = (counts.get(sender) ?? 0) + 1;
    counts.set(sender, count);
    if (count > REQUESTS_A_MINUTE)
      throw new Refusal(429, "That is too many requests. Try again in a minute.");
    await linkFormerGuest(db, desk().tickets.handling, found);
    return found.visitor;
  }

  return Router()
    .post("/messages", json, async (request, response) => {
      const sender = await visitor(request);
      const { data } = messageSchema.safeParse(request.body);
      if (!data) throw new Refusal(400, "A message needs an id, and text, a press or files.");
      await carryOver(db, desk().tickets.handling, sender, { press: data.press });
      await acceptFrom({ db, inbox }, sender, data, request.ip ?? "").catch(refusedAs(400));
      response.status(202).json({});
    })
    .post("/seen", json, async (request, response) => {
      const reader = await visitor(request, "receipts");
      const { data } = seenSchema.safeParse(request.body);
      if (!data) throw new Refusal(400, "Give the id of the last post that was seen, or the site's page.");
      const keys = (await historyOf(db, reader)).map((one) => address(WEB, one));
      if (data.post) await markSeen(db, keys, data.post.slice(1));
      const page = pageOnSite(data.page, settings.WEB_CHAT_ORIGINS);
      // Only a mail needs it.
      if (page && desk().policy.web_chat.mail_after !== null) await notePage(db, address(WEB, reader), page);
      response.json({});
    })
    .post("/signed-out", json, async (request, response) => {
      const guest = await visitor(request, "receipts");
      const { data } = signedOutSchema.safeParse(request.body);
      if (!data || !isGuest(guest))
        throw new Refusal(
          400,
          `As a guest, give up to ${MOST_SIGN_INS} customers, each by id or external_id.`,
        );
      response.json({ isEnded: await endsWithSignOut(db, desk().tickets.handling, guest, data.customers) });
    })
    .post("/ended", async (request, response) => {
      const guest = await visitor(request);
      if (!isGuest(guest)) throw new Refusal(400, "Only a guest's chat can be ended.");
      await noteChatEnded(db, desk().tickets.handling, guest);
      response.json({});
    })
    .get("/events", async (request, response) => {
      const reader = await visitor(request);
      const { have } = request.query;
      const source = chatSource(db, reader, {
        withTraces: isDemo(request),
        filePrefix: CHAT_FILES,
        fromPolicy: () => ({ botName: desk().policy.bot.name, mayAttach: mayUpload(reader) }),
      });
      const options = { changes, have: typeof have === "string" ? have.split(",") : null };
      await streams.admit(reader, request.ip ?? "", () => streamTo(response, source, options));
    })
    .use(chatFileRoutes({ db, visitor: (request) => visitor(request, "files"), mayUpload }));
}
