import { z } from "zod";
import type { WebhookRequest } from "../../domain/adapter.ts";
import { parseJson } from "../../domain/text.ts";
import type { JiraSettings } from "../../domain/trackers.ts";
import { isSigned } from "../signatures.ts";
import { idOf } from "./references.ts";

const EVENT = z.object({ issue: z.object({ id: z.union([z.string().regex(/^\d+$/), z.int()]) }) });

export function readWebhook(
  request: WebhookRequest,
  { webhook_secret, site }: JiraSettings,
): string[] | null {
  if (!isSigned(request, webhook_secret, "x-hub-signature", "sha256=")) return null;
  const event = EVENT.safeParse(parseJson(request.body.toString())).data;
  return event ? [idOf(String(event.issue.id), site)] : [];
}
