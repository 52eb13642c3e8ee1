import { Router } from "express";
import { read, recordId } from "../input.ts";
import type { ConsoleOptions } from "../options.ts";
import { actOnIncident, incidentRequest } from "./actions.ts";
import { incidentCounts, incidentDetail, incidentOverview } from "./lists.ts";
import { previewFor, previewRequest } from "./previews.ts";

/** Mount it at `/incidents`, behind the sign-in. Any member of staff may look, and only a lead may post. */
export function incidentRoutes(options: Pick<ConsoleOptions, "db" | "adapters" | "incidents">): Router {
  return Router()
    .get("/", async ({ query }, response) => response.json(await incidentOverview(options, query)))
    .get("/counts", async (_request, response) => response.json(await incidentCounts(options.db)))
    .get("/:id", async ({ params, query }, response) =>
      response.json(await incidentDetail(options, read(recordId, params.id), query.page)),
    )
    .post("/", async ({ body }, response) =>
      response.json(await actOnIncident(options, response.locals.person, read(incidentRequest, body))),
    )
    .post("/previews", async ({ body }, response) =>
      response.json(await previewFor(options, response.locals.person, read(previewRequest, body))),
    );
}
