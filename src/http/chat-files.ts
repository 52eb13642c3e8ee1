import { type Request, Router } from "express";
import { isGuest } from "../../adapters/web/visitors.ts";
import { address } from "../domain/people.ts";
import { WEB } from "../domain/web.ts";
import type { Database } from "../infra/postgres/database.ts";
import { visitorMayRead } from "../messaging/file-readers.ts";
import { discardUpload } from "../messaging/uploads.ts";
import { Refusal } from "./browser-rules.ts";
import { receiveUpload, serveFile } from "./files.ts";

/** The prefix of a visitor's links. */
export const CHAT_FILES = "/chat/api/files/";

export interface ChatFileOptions {
  db: Database;
  /** Throws a `Refusal` for anyone who is none. */
  visitor(request: Request): Promise<string>;
  mayUpload(visitor: string): boolean | Promise<boolean>;
  /** The visitors whose history this one sees, with this one among them. */
  historyOf(visitor: string): string[] | Promise<string[]>;
}

/** Mount it with `use` in the chat's routes. A message then takes its uploads with `attachUploads`. */
export function chatFileRoutes({ db, visitor, mayUpload, historyOf }: ChatFileOptions): Router {
  return Router()
    .post("/files", async (request, response) => {
      const sender = await visitor(request);
      if (!(await mayUpload(sender))) throw new Refusal(403, "Sign in on this site to attach files.");
      await receiveUpload(db, { id: address(WEB, sender), isGuest: isGuest(sender) }, request, response);
    })
    .get("/files/:id", async (request, response) => {
      const { id } = request.params;
      const addresses = (await historyOf(await visitor(request))).map((one) => address(WEB, one));
      await serveFile(db, id, await visitorMayRead(db, addresses, id), response);
    })
    .delete("/files/:id", async (request, response) => {
      await discardUpload(db, address(WEB, await visitor(request)), request.params.id);
      response.status(204).end();
    });
}
