import type { INCIDENT_EVENT_TYPES, WebhookEvent } from "../domain/events.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { type Incident, ticketIdsOf } from "./store.ts";

/** `text` is what customers are being told. */
export async function incidentEvent(
  sql: Sql,
  type: (typeof INCIDENT_EVENT_TYPES)[number],
  { id, title, openedAt, resolvedAt }: Incident,
  text: string | null = null,
): Promise<WebhookEvent> {
  const data = {
    incident_id: id,
    title,
    status: resolvedAt ? "resolved" : "open",
    opened_at: openedAt,
    resolved_at: resolvedAt,
    ticket_ids: await ticketIdsOf(sql, id),
    text,
  };
  return { type, data };
}
