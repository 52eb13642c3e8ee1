import { createHmac } from "node:crypto";
import type { WebhookRequest } from "../domain/adapter.ts";
import { isSameSecret } from "../infra/hashing.ts";

/** All three vendors send the hex HMAC-SHA256 of the raw body. They differ in the header, and in what comes before it. */
export function isSigned(
  { headers, body }: WebhookRequest,
  secret: string | undefined,
  header: string,
  prefix = "",
): boolean {
  const given = headers[header];
  if (!secret || typeof given !== "string") return false;
  return isSameSecret(given, prefix + createHmac("sha256", secret).update(body).digest("hex"));
}
