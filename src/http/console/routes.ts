import express, { Router } from "express";
import { z } from "zod";
import { setMode } from "../../desk/channels.ts";
import type { Presses } from "../../desk/commands/presses.ts";
import { MODES, modeProblem } from "../../domain/modes.ts";
import type { Address } from "../../domain/people.ts";
import { cleanText } from "../../domain/text.ts";
import type { Readiness } from "../../health/readiness.ts";
import type { Database } from "../../infra/postgres/database.ts";
import { failedIn, retryFailed } from "../../messaging/retry.ts";
import { audit } from "../../tools/audit.ts";
import type { Gateway } from "../../tools/gateway.ts";
import { Refusal } from "../browser-rules.ts";
import { MAX_BODY_BYTES } from "../server.ts";
import { act, actionRequest } from "./actions.ts";
import { read, recordId } from "./input.ts";
import { channelListings, failureListings, gapListings, healthListings } from "./listings.ts";
import { decisionsFor, queueItemOf, queueOf } from "./queue.ts";
import { customerListings, searchListings, ticketListings, transcriptFor } from "./records.ts";
import { reportListings } from "./reports.ts";
import { type SessionOptions, sessionRoutes } from "./session.ts";

export interface ConsoleOptions extends SessionOptions {
  db: Database;
  presses: Presses;
  gateway: Pick<Gateway, "call">;
  triage: Address | null;
  timeZone: string;
  readiness(): Promise<Readiness>;
}

export function consoleRoutes(options: ConsoleOptions): Router {
  const { db, adapters, presses, gateway, triage, timeZone, readiness } = options;
  return Router()
    .use(express.json({ limit: MAX_BODY_BYTES }), sessionRoutes(options))
    .get("/queue", async (_request, response) => response.json(await queueOf(db, response.locals.person)))
    .get("/queue/:id", async ({ params }, response) =>
      response.json(await queueItemOf(db, response.locals.person, read(recordId, params.id))),
    )
    .post("/queue", async ({ body }, response) => {
      const { text, refused } = await act(db, presses, response.locals.person, read(actionRequest, body));
      if (refused) throw new Refusal(409, text);
      response.json({ text });
    })
    .get("/decisions", async (_request, response) =>
      response.json(await decisionsFor(db, response.locals.person)),
    )
    .get("/conversations/:name", async ({ params }, response) =>
      response.json(await transcriptFor(db, adapters, response.locals.person, cleanText(params.name))),
    )
    .get("/tickets/:id", async ({ params }, response) =>
      response.json(await ticketListings(db, response.locals.person, read(recordId, params.id))),
    )
    .get("/customers/:id", async ({ params }, response) =>
      response.json(await customerListings(db, response.locals.person, read(recordId, params.id))),
    )
    .get("/search", async ({ query }, response) =>
      response.json(
        await searchListings(
          db,
          adapters,
          response.locals.person,
          cleanText(read(z.string().trim().max(200).default(""), query.q)),
        ),
      ),
    )
    .get("/reports", async ({ query }, response) =>
      response.json(await reportListings(gateway, timeZone, response.locals.person, query.dark === "true")),
    )
    .get("/gaps", async (_request, response) => response.json(await gapListings(db)))
    .get("/failures", async (_request, response) => response.json(await failureListings(db)))
    .post("/failures", async ({ body }, response) => {
      const { id } = read(z.object({ id: z.string() }), body);
      const { messageIds, postIds } = await retryFailed(db, failedIn([id]));
      if (messageIds.length + postIds.length === 0) throw new Refusal(409, "That cannot be retried.");
      await audit(db, { actor: response.locals.person, action: "retry", subject: id });
      response.json({ text: "It will be tried again." });
    })
    .get("/channels", async (_request, response) => response.json(await channelListings(db, adapters)))
    .post("/channels", async ({ body }, response) => {
      const { id, mode } = read(
        z.object({ id: z.string().regex(/^\w+:[!-~]{1,200}$/), mode: z.enum(MODES) }),
        body,
      );
      if (response.locals.person.role !== "lead") throw new Refusal(403, "Only a lead can do that.");
      const problem = modeProblem(mode, triage);
      if (problem) throw new Refusal(409, problem);
      await setMode(db, id, mode, response.locals.person);
      response.json({ text: `That channel is now in ${mode} mode.` });
    })
    .get("/health", async (_request, response) => response.json(healthListings(await readiness())));
}
