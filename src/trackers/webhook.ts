import type { WebhookRequest, WebhookResponse } from "../domain/adapter.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { Connection } from "./connections.ts";
import { readSoon } from "./following/store.ts";

/** Nothing in a webhook is believed. It has the issue read now, so a repeat or a late one does no harm. */
export async function receiveWebhook(
  sql: Sql,
  connections: Connection[],
  name: string,
  request: WebhookRequest,
): Promise<WebhookResponse> {
  const connection = connections.find((one) => one.name === name);
  if (!connection) return { status: 404, body: "The policy file has no tracker of that name." };
  const ids = connection.client.readWebhook(request);
  if (!ids) return { status: 401, body: "The signature does not match this tracker's webhook_secret." };
  await readSoon(sql, name, ids);
  return { status: 200 };
}
