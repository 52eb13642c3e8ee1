import express, { type RequestHandler, Router } from "express";
import type { Database } from "../../infra/postgres/database.ts";
import { staffMayRead } from "../../messaging/file-readers.ts";
import { discardUpload } from "../../messaging/uploads.ts";
import { receiveUpload, serveFile } from "../files.ts";
import { MAX_BODY_BYTES } from "../webhooks.ts";

/** The prefix of the console's links. */
export const CONSOLE_FILES = "/console/api/files/";

const readJson = express.json({ limit: MAX_BODY_BYTES });

/** An upload is left unread, also when the file happens to be JSON. */
export const jsonUnlessUpload: RequestHandler = (request, response, next) =>
  /^\/files\/?$/i.test(request.path) ? next() : readJson(request, response, next);

/** Mount it behind the sign-in. */
export function fileRoutes(db: Database): Router {
  return Router()
    .post("/files", (request, response) =>
      receiveUpload(db, { id: response.locals.person.id, isGuest: false }, request, response),
    )
    .get("/files/:id", async ({ params: { id } }, response) =>
      serveFile(db, id, await staffMayRead(db, response.locals.person, id), response),
    )
    .delete("/files/:id", async ({ params: { id } }, response) => {
      await discardUpload(db, response.locals.person.id, id);
      response.status(204).end();
    });
}
