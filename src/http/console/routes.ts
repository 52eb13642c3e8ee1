import { Router } from "express";
import { z } from "zod";
import type { Presses } from "../../desk/commands/presses.ts";
import { cleanText } from "../../domain/text.ts";
import type { Database } from "../../infra/postgres/database.ts";
import type { Gateway } from "../../tools/gateway.ts";
import { Refusal } from "../browser-rules.ts";
import { act, actionRequest } from "./actions.ts";
import { fileRoutes, jsonUnlessUpload } from "./files.ts";
import { type InboxOptions, inboxRoutes } from "./inbox/routes.ts";
import { read } from "./input.ts";
import type { OperationOptions } from "./operations/options.ts";
import { operationRoutes } from "./operations/routes.ts";
import { decisionsFor, queueItemOf, queueOf } from "./queue.ts";
import { type RecordOptions, recordRoutes } from "./records/routes.ts";
import { customerListings, searchListings, ticketListings, transcriptFor } from "./records.ts";
import { type SessionOptions, sessionRoutes } from "./session.ts";

/** These routes answer 404 for a number of any size that names nothing. */
const anyNumber = z.coerce.number().int();

export interface ConsoleOptions extends SessionOptions, OperationOptions, InboxOptions, RecordOptions {
  db: Database;
  gateway: Gateway;
  policy: OperationOptions["policy"] & RecordOptions["policy"];
  presses: Presses;
}

export function consoleRoutes(options: ConsoleOptions): Router {
  const { db, adapters, presses } = options;
  return Router()
    .use(jsonUnlessUpload, sessionRoutes(options), fileRoutes(db))
    .use("/inbox", inboxRoutes(options))
    .get("/queue", async (_request, response) => response.json(await queueOf(db, response.locals.person)))
    .get("/queue/:id", async ({ params }, response) =>
      response.json(await queueItemOf(db, response.locals.person, read(anyNumber, params.id))),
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
      response.json(await ticketListings(db, response.locals.person, read(anyNumber, params.id))),
    )
    .get("/customers/:id", async ({ params }, response) =>
      response.json(await customerListings(db, response.locals.person, read(anyNumber, params.id))),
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
    .use(operationRoutes(options), recordRoutes(options));
}
