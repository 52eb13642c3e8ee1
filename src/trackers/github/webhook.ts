import { z } from "zod";
import type { WebhookRequest } from "../../domain/adapter.ts";
import { parseJson } from "../../domain/text.ts";
import { isSigned } from "../signatures.ts";
import { idOf } from "./references.ts";

const EVENT = z.object({
  issue: z.object({ number: z.int(), pull_request: z.unknown().optional() }),
  repository: z.object({ id: z.int() }),
});

export function readWebhook(request: WebhookRequest, secret: string | undefined): string[] | null {
  if (!isSigned(request, secret, "x-hub-signature-256", "sha256=")) return null;
  const text = request.body.toString();
  // Unless told otherwise, GitHub sends the JSON as a field of a form.
  const json = text.startsWith("payload=") ? (new URLSearchParams(text).get("payload") ?? "") : text;
  const event = EVENT.safeParse(parseJson(json)).data;
  if (!event || event.issue.pull_request) return [];
  return [idOf({ repositoryId: event.repository.id, number: event.issue.number })];
}
