import { Router } from "express";
import { readPause } from "../../../desk/channels.ts";
import { channelListings, failureListings, gapListings, healthListings } from "../listings.ts";
import { reportListings } from "../reports.ts";
import { channelRoutes } from "./channels.ts";
import { failureRoutes } from "./failures.ts";
import { healthRoutes } from "./health.ts";
import type { OperationOptions } from "./options.ts";
import { reportRoutes } from "./reports.ts";
import { teamRoutes } from "./team.ts";
import { unansweredRoutes } from "./unanswered.ts";

/** The plain tables of release 0.1.0, which no page loads but a program may. */
function listingRoutes({ db, adapters, gateway, policy, readiness }: OperationOptions): Router {
  return Router()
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

/** The pages about the desk itself. They go behind the sign-in. */
export function operationRoutes(options: OperationOptions): Router {
  const parts = [
    listingRoutes,
    reportRoutes,
    unansweredRoutes,
    teamRoutes,
    channelRoutes,
    failureRoutes,
    healthRoutes,
  ];
  return Router().use(parts.map((routes) => routes(options)));
}
