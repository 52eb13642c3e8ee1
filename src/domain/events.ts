/** What outgoing webhooks can be told. */
export const EVENT_TYPES = [
  "ticket.created",
  "ticket.updated",
  "ticket.overdue",
  "escalation.opened",
  "escalation.claimed",
  "escalation.overdue",
  "escalation.resolved",
  "escalation.handed_back",
  "escalation.reopened",
] as const;

/** They are about no one ticket, so a webhook gets them only if it lists them. */
export const INCIDENT_EVENT_TYPES = ["incident.opened", "incident.updated", "incident.resolved"] as const;

export type EventType = (typeof EVENT_TYPES | typeof INCIDENT_EVENT_TYPES)[number];

export interface WebhookEvent {
  type: EventType;
  data: object;
}

export interface WebhookTarget {
  url: string;
  secret: string;
  events: EventType[];
}
