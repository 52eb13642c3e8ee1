import express, { type Request, type RequestHandler, type Response } from "express";
import type { Webhook } from "../domain/adapter.ts";

export const MAX_BODY_BYTES = 1_000_000;

/** Signatures are over the exact bytes. */
export const rawBody: RequestHandler = express.raw({
  type: () => true,
  limit: MAX_BODY_BYTES,
  inflate: false,
});

export async function serveWebhook(webhook: Webhook, request: Request, response: Response): Promise<void> {
  const { status, body = "" } = await webhook({
    headers: request.headers,
    body: request.body ?? Buffer.alloc(0),
  });
  response
    .status(status)
    .type(typeof body === "string" ? "text" : "json")
    .send(body);
}
