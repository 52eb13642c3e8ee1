import { Router } from "express";
import { z } from "zod";
import type { Position } from "../../../infra/postgres/positions.ts";
import { readPosition, THE_END } from "../../../infra/postgres/positions.ts";
import { SECOND_MS, within } from "../../../infra/time.ts";
import { noteInConsole } from "../../../people/colleagues.ts";
import type { StaffDirectory } from "../../../people/staff-directory.ts";
import { Refusal } from "../../browser-rules.ts";
import { read, recordId } from "../input.ts";
import { actionRequest } from "./action-request.ts";
import { type ActionOptions, actOnTickets } from "./actions.ts";
import { decisionPage, decisionWithKey } from "./decisions.ts";
import { inboxChoices, inboxCounts, inboxPage, inboxQuery, pageNumber } from "./lists.ts";
import { ticketDetail } from "./ticket.ts";
import { timelineOf, wholeEntry } from "./timeline/pages.ts";

const PLATFORM_WAIT_MS = 2 * SECOND_MS;

export interface InboxOptions extends ActionOptions {
  staff: Pick<StaffDirectory, "refresh">;
}

function positionIn(cursor: unknown): Position {
  const position = readPosition(read(z.string(), cursor));
  if (!position) throw new Refusal(400, "That is not a place in this ticket's timeline.");
  return position;
}

/** Mount it at `/inbox`, behind the sign-in. */
export function inboxRoutes(options: InboxOptions): Router {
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
      // If a platform is slow to say who its staff are, what was last stored stands.
      await within(PLATFORM_WAIT_MS, staff.refresh()).catch(() => {});
      response.json(await inboxChoices(options, response.locals.person));
    })
    .get("/tickets/:id", async ({ params }, response) =>
      response.json(await ticketDetail(options, response.locals.person, read(recordId, params.id))),
    )
    .get("/tickets/:id/timeline", async ({ params, query }, response) => {
      const before = query.before ? positionIn(query.before) : THE_END;
      response.json(await timelineOf(options, response.locals.person, read(recordId, params.id), before));
    })
    .get("/tickets/:id/timeline/:entry", async ({ params }, response) => {
      const id = read(recordId, params.id);
      const text = await wholeEntry(options, response.locals.person, id, positionIn(params.entry));
      response.type("text").send(text);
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
