import { isValidSlackRequest } from "@slack/bolt";
import type { Webhook, WebhookRequest } from "../../src/domain/adapter.ts";

import { parseJson } from "../../src/domain/text.ts";

/** Resolves once the payload is safely stored, or known to be of no interest. */
export type Store = (payload: unknown) => Promise<void>;

function parseBody({ headers, body }: WebhookRequest): unknown {
  const text = body.toString();
  if (!String(headers["content-type"]).startsWith("application/x-www-form-urlencoded"))
    return parseJson(text);
  // Button presses come as JSON inside a form.
  const form = Object.fromEntries(new URLSearchParams(text));
  return form.payload === undefined ? form : parseJson(form.payload);
}

/** The Events API. A failure to store is thrown, so that Slack gets an error and delivers again. */
export function eventsWebhook(signingSecret: string, store: Store): Webhook {
  return async (request) => {
    const headers = {
      "x-slack-signature": String(request.headers["x-slack-signature"]),
      "x-slack-request-timestamp": Number(request.headers["x-slack-request-timestamp"]),
    };
    if (!isValidSlackRequest({ signingSecret, headers, body: request.body.toString() })) {
      return { status: 401, body: "The signature is missing, wrong or too old." };
    }
    const payload = parseBody(request) as { type?: unknown; challenge?: unknown } | null | undefined;
    if (payload === undefined) return { status: 400, body: "The body is not valid JSON." };
    if (payload?.type === "url_verification") return { status: 200, body: { challenge: payload.challenge } };
    await store(payload);
    return { status: 200 };
  };
}
