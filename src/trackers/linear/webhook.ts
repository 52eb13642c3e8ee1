import { z } from "zod";
import type { WebhookRequest } from "../../domain/adapter.ts";
import { parseJson } from "../../domain/text.ts";
import { MINUTE_MS } from "../../infra/time.ts";
import { isSigned } from "../signatures.ts";

const STAMPED = z.object({ webhookTimestamp: z.number() });
const ISSUE_ID = z.union([
  z.object({ type: z.literal("Issue"), data: z.object({ id: z.guid() }) }).transform(({ data }) => data.id),
  z
    .object({ type: z.literal("Comment"), data: z.object({ issueId: z.guid() }) })
    .transform(({ data }) => data.issueId),
]);

export function readWebhook(request: WebhookRequest, secret: string | undefined): string[] | null {
  if (!isSigned(request, secret, "linear-signature")) return null;
  const body = parseJson(request.body.toString());
  const id = ISSUE_ID.safeParse(body).data;
  if (!id) return [];
  const sentAt = STAMPED.safeParse(body).data?.webhookTimestamp ?? 0;
  return Math.abs(Date.now() - sentAt) <= MINUTE_MS ? [id] : null;
}
