import { Router } from "express";
import { noteInConsole } from "../../../people/colleagues.ts";
import { answerFor } from "../commands.ts";
import { cursor, pageNumber, read, recordId } from "../input.ts";
import type { ConsoleOptions } from "../options.ts";
import { actionRequest } from "./action-request.ts";
import { actOnTickets } from "./actions.ts";
import { decisionPage, decisionWithKey } from "./decisions.ts";
import { actOnIssues, issueRequest } from "./issue-actions.ts";
import { issueSuggestion } from "./issues.ts";
import { inboxChoices, inboxCounts, inboxPage, inboxQuery } from "./lists.ts";
import { requireTicket, ticketDetail } from "./ticket.ts";
import { timelineOf, wholeEntry } from "./timeline/pages.ts";

/** Mount it at `/inbox`, behind the sign-in. */
export function inboxRoutes(options: ConsoleOptions): Router {
  const { db, staff } = options;
  return Router()
    .get("/", async ({ query }, response) =>
      response.json(await inboxPage(options, response.locals.person, read(inboxQuery, query))),
    )
    .get("/counts", async (_request, response) => {
      // Every page of the console asks for these.
      await noteInConsole(db, response.locals.person);
      response.json(await inboxCounts(db, response.locals.person));
    })
    .get("/choices", async (_request, response) => {
      await noteInConsole(db, response.locals.person);
      await staff.refreshBriefly();
      response.json(await inboxChoices(options, response.locals.person));
    })
    .get("/tickets/:id", async ({ params }, response) =>
      response.json(await ticketDetail(options, response.locals.person, read(recordId, params.id))),
    )
    .get("/tickets/:id/timeline", async ({ params, query }, response) => {
      const before = read(cursor, query.before);
      response.json(await timelineOf(options, response.locals.person, read(recordId, params.id), before));
    })
    .get("/tickets/:id/timeline/:entry", async ({ params }, response) => {
      const id = read(recordId, params.id);
      const text = await wholeEntry(options, response.locals.person, id, read(cursor, params.entry));
      response.type("text").send(text);
    })
    .get("/tickets/:id/issues/suggestion", async ({ params }, response) =>
      response.json(await issueSuggestion(options, await requireTicket(db, read(recordId, params.id)))),
    )
    .post("/tickets/:id/issues", async ({ params, body }, response) => {
      const request = read(issueRequest, body);
      const { id } = await requireTicket(db, read(recordId, params.id));
      response.json(answerFor(await actOnIssues(options, response.locals.person, id, request)));
    })
    .post("/actions", async ({ body }, response) =>
      response.json(await actOnTickets(options, response.locals.person, read(actionRequest, body))),
    )
    .get("/decisions", async ({ query }, response) =>
      response.json(
        await decisionPage(options, response.locals.person, read(pageNumber, query.page || undefined)),
      ),
    )
    .get("/decisions/:key", async ({ params }, response) =>
      response.json(await decisionWithKey(options, response.locals.person, params.key)),
    );
}
