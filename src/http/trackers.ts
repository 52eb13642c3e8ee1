import { Router } from "express";
import type { WebhookRequest, WebhookResponse } from "../domain/adapter.ts";
import { rawBody, serveWebhook } from "./webhooks.ts";

/** Trackers come and go with the policy, so one route serves them all. */
export function trackerRoutes(
  receive: (name: string, request: WebhookRequest) => Promise<WebhookResponse>,
): Router {
  return Router().post("/trackers/:name", rawBody, (request, response) =>
    serveWebhook((signed) => receive(String(request.params.name), signed), request, response),
  );
}
