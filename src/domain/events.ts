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

export type EventType = (typeof EVENT_TYPES)[number];

export interface WebhookTarget {
  url: string;
  secret: string;
  events: EventType[];
}
