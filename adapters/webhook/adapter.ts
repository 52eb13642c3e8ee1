import { createHmac } from "node:crypto";
import { type Adapter, type SendResult, WEBHOOK } from "../../src/domain/adapter.ts";
import type { WebhookTarget } from "../../src/domain/events.ts";
import { eventJson } from "../../src/domain/post-bodies.ts";
import { SECOND_MS } from "../../src/infra/time.ts";
import { NOBODY, PLACELESS } from "../common/placeless.ts";

const LIMIT_MS = 8 * SECOND_MS;
const KEY_PREFIX = "whsec_";

/** The headers of the Standard Webhooks scheme. The id is the same in every attempt, so that a receiver can drop a repeat. */
function signed(secret: string, id: string, body: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / SECOND_MS));
  const key = secret.startsWith(KEY_PREFIX) ? Buffer.from(secret.slice(KEY_PREFIX.length), "base64") : secret;
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${signature}`,
  };
}

/** An address can hold a secret, so no reason names it. */
async function deliver({ url, secret }: WebhookTarget, id: string, body: string): Promise<SendResult> {
  const request = {
    method: "POST",
    body,
    headers: signed(secret, id, body),
    signal: AbortSignal.timeout(LIMIT_MS),
  };
  const response = await fetch(url, { ...request, redirect: "manual" }).catch(() => null);
  if (!response) return { outcome: "retry", reason: "no answer" };
  await response.body?.cancel();
  if (response.ok) return { outcome: "sent", postId: id };
  const mayPass = response.status >= 500 || [408, 429].includes(response.status);
  return { outcome: mayPass ? "retry" : "refused", reason: `HTTP ${response.status}` };
}

/** Its "channels" are the names of the webhooks in the policy file. It only sends. */
export function createWebhooks(targets: Record<string, WebhookTarget>): Adapter {
  return {
    ...PLACELESS,
    platform: WEBHOOK,
    profile: async () => NOBODY,
    async send(to, page, { marker }) {
      const target = "channel" in to ? targets[to.channel] : undefined;
      if (!target) return { outcome: "refused", reason: "that webhook is no longer in the policy file" };
      return deliver(target, marker.replace(".", "-"), eventJson(page));
    },
  };
}
