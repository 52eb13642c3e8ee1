import { Router } from "express";
import { answerRoutes } from "./answers.ts";
import { fileRoutes, jsonUnlessUpload } from "./files.ts";
import { routesForPrograms } from "./for-programs/routes.ts";
import { inboxRoutes } from "./inbox/routes.ts";
import { incidentRoutes } from "./incidents/routes.ts";
import { autonomyRoutes } from "./operations/autonomy.ts";
import { channelRoutes } from "./operations/channels.ts";
import { failureRoutes } from "./operations/failures.ts";
import { healthRoutes } from "./operations/health.ts";
import { reportRoutes } from "./operations/reports.ts";
import { teamRoutes } from "./operations/team.ts";
import { unansweredRoutes } from "./operations/unanswered.ts";
import type { ConsoleOptions } from "./options.ts";
import { pressRoutes } from "./presses.ts";
import { recordRoutes } from "./records/routes.ts";
import { sessionRoutes } from "./session.ts";

/** Nothing gets past `sessionRoutes` without a sign-in. */
export function consoleRoutes(options: ConsoleOptions): Router {
  return Router()
    .use(jsonUnlessUpload)
    .use(sessionRoutes(options))
    .use(fileRoutes(options.db))
    .use("/inbox", inboxRoutes(options))
    .use("/incidents", incidentRoutes(options))
    .use(pressRoutes(options))
    .use(recordRoutes(options))
    .use(reportRoutes(options))
    .use(unansweredRoutes(options))
    .use(autonomyRoutes(options))
    .use(answerRoutes(options))
    .use(teamRoutes(options))
    .use(channelRoutes(options))
    .use(failureRoutes(options))
    .use(healthRoutes(options))
    .use(routesForPrograms(options));
}
