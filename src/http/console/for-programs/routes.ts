import { Router } from "express";
import { z } from "zod";
import { readPause } from "../../../desk/channels.ts";
import { cleanText } from "../../../domain/text.ts";
import { read } from "../input.ts";
import type { ConsoleOptions } from "../options.ts";
import { channelListings, failureListings, gapListings, healthListings } from "./listings.ts";
import { decisionsFor, queueItemOf, queueOf } from "./queue.ts";
import { customerListings, searchListings, ticketListings, transcriptFor } from "./records.ts";
import { reportListings } from "./reports.ts";

// No page loads these routes any more. They stay because programs may call them, so their answers must not change.

/** These routes answer 404 for a number of any size that names nothing. */
const anyNumber = z.coerce.number().int();
const searchText = z.string().trim().max(200).transform(cleanText).default("");

export function routesForPrograms({ db, adapters, gateway, policy, readiness }: ConsoleOptions): Router {
  return Router()
    .get("/queue", async (_request, response) => response.json(await queueOf(db, response.locals.person)))
    .get("/queue/:id", async ({ params }, response) =>
      response.json(await queueItemOf(db, response.locals.person, read(anyNumber, params.id))),
    )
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
      response.json(await searchListings(db, adapters, response.locals.person, read(searchText, query.q))),
    )
    .get("/reports", async ({ query }, response) =>
      response.json(
        await reportListings(gateway, policy.hours.zone, response.locals.person, query.dark === "true"),
      ),
    )
    .get("/gaps", async (_request, response) => response.json(await gapListings(db)))
    .get("/failures", async (_request, response) => response.json(await failureListings(db)))
    .get("/channels", async (_request, response) => response.json(await channelListings(db, adapters)))
    .get("/health", async (_request, response) =>
      response.json(healthListings(await readiness(), (await readPause(db)) !== null)),
    );
}
