import { type Request, Router } from "express";
import { networkOf } from "../../../adapters/web/chat.ts";
import { isGuest } from "../../../adapters/web/visitors.ts";
import { address } from "../../domain/people.ts";
import { SIGN_IN_TO_ATTACH, WEB } from "../../domain/web.ts";
import type { Database } from "../../infra/postgres/database.ts";
import { visitorMayRead } from "../../messaging/file-readers.ts";
import { discardUpload, type Uploader } from "../../messaging/uploads.ts";
import { Refusal } from "../browser-rules.ts";
import { receiveUpload, serveFile } from "../files.ts";
import { historyOf } from "./history.ts";

/** The prefix of a visitor's links. */
export const CHAT_FILES = "/chat/api/files/";

export interface ChatFileOptions {
  db: Database;
  /** Throws a `Refusal` for anyone who is none. */
  visitor(request: Request): Promise<string>;
  mayUpload(visitor: string): boolean;
}

function uploaderOf(visitor: string, { ip = "" }: Request): Uploader {
  const id = address(WEB, visitor);
  return isGuest(visitor) ? { id, isGuest: true, network: networkOf(ip) } : { id, isGuest: false };
}

/** A message then takes its uploads with `attachUploads`. */
export function chatFileRoutes({ db, visitor, mayUpload }: ChatFileOptions): Router {
  return Router()
    .post("/files", async (request, response) => {
      const sender = await visitor(request);
      if (!mayUpload(sender)) throw new Refusal(403, SIGN_IN_TO_ATTACH);
      await receiveUpload(db, uploaderOf(sender, request), request, response);
    })
    .get("/files/:id", async (request, response) => {
      const { id } = request.params;
      const addresses = (await historyOf(db, await visitor(request))).map((one) => address(WEB, one));
      await serveFile(db, id, await visitorMayRead(db, addresses, id), response);
    })
    .delete("/files/:id", async (request, response) => {
      await discardUpload(db, address(WEB, await visitor(request)), request.params.id);
      response.status(204).end();
    });
}
