import { promisify } from "node:util";
import express, { type Request, type Response } from "express";
import { Refused } from "../domain/errors.ts";
import { safeFileName } from "../domain/file-names.ts";
import { imageType, MAX_FILE_BYTES, sizeProblem } from "../domain/files.ts";
import type { Database, Sql } from "../infra/postgres/database.ts";
import { loadFile } from "../messaging/files.ts";
import { storeUpload, type Uploader } from "../messaging/uploads.ts";
import { Refusal } from "./browser-rules.ts";

// Taking a file from a browser, and giving one to it.

const readBody = promisify(express.raw({ type: () => true, limit: MAX_FILE_BYTES, inflate: false }));

function requireSize(bytes: number): void {
  const problem = sizeProblem(bytes);
  if (problem) throw new Refusal(bytes === 0 ? 400 : 413, problem);
}

async function bytesOf(request: Request, response: Response): Promise<Buffer> {
  const stated = request.headers["content-length"];
  if (stated) requireSize(Number(stated));
  await readBody(request, response).catch((error: { status?: number }) => {
    if (error.status === 413) requireSize(Number.POSITIVE_INFINITY);
    throw error;
  });
  const bytes: Buffer = request.body ?? Buffer.alloc(0);
  requireSize(bytes.length);
  return bytes;
}

/** For `catch`: gives a refusal from below its status. */
export function refusedAs(status: number): (error: unknown) => never {
  return (error) => {
    throw error instanceof Refused ? new Refusal(status, error.message) : error;
  };
}

/** The body is the file, whatever its type, so no JSON parser may come first. `?name=` names it, and the answer is an `Upload`. */
export async function receiveUpload(
  db: Database,
  uploader: Uploader,
  request: Request,
  response: Response,
): Promise<void> {
  const { name, key = "" } = request.query;
  if (typeof name !== "string" || !name.trim()) throw new Refusal(400, "A file needs a name.");
  const upload = { name, key: String(key), bytes: await bytesOf(request, response) };
  response.status(201).json(await storeUpload(db, uploader, upload).catch(refusedAs(429)));
}

/** Always as a download that can run nothing. A file that may not be read looks like one that does not exist. */
export async function serveFile(sql: Sql, id: string, mayRead: boolean, response: Response): Promise<void> {
  const file = mayRead ? await loadFile(sql, id) : null;
  if (!file) throw new Refusal(404, "That file is not here. It may have been removed.");
  response
    .attachment(safeFileName(file.name))
    .set({
      "content-type": imageType(file.bytes) ?? "application/octet-stream",
      "content-security-policy": "sandbox; default-src 'none'; frame-ancestors 'none'",
      "x-content-type-options": "nosniff",
      "cross-origin-resource-policy": "same-origin",
    })
    .send(file.bytes);
}
