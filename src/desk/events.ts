import { WEBHOOK } from "../domain/adapter.ts";
import type { EventType } from "../domain/events.ts";
import { encodeEvent } from "../domain/post-bodies.ts";
import { truncate } from "../domain/text.ts";
import type { Desk, Work } from "./desk.ts";
import type { Escalation } from "./escalations/store.ts";

const SUMMARY_LENGTH = 200;

/** Queues an event for each webhook that wants it, in the transaction of the change. */
async function publish(
  { policy }: Desk,
  work: Work,
  type: EventType,
  describe: () => Promise<object> | object,
): Promise<void> {
  const wanting = Object.entries(policy.webhooks).filter(([, { events }]) => events.includes(type));
  if (wanting.length === 0) return;
  const body = encodeEvent({ type, timestamp: new Date(), data: await describe() });
  for (const [channel] of wanting)
    await work.post({
      kind: "event",
      conversationId: null,
      to: { platform: WEBHOOK, channel, thread: null },
      body,
    });
}

export function publishTicket(
  desk: Desk,
  work: Work,
  type: Extract<EventType, `ticket.${string}`>,
  id: number,
): Promise<void> {
  return publish(desk, work, type, async () => {
    const {
      customer_id,
      status,
      priority,
      assignee,
      issue = "",
    } = (await desk.records.ticket(work.sql, id)) ?? {};
    return {
      ticket_id: id,
      customer_id,
      status,
      priority,
      assignee,
      summary: truncate(issue, SUMMARY_LENGTH),
    };
  });
}

export function publishEscalation(
  desk: Desk,
  work: Work,
  type: Extract<EventType, `escalation.${string}`>,
  escalation: Escalation,
): Promise<void> {
  const { id, ticketId, customerId, reason, priority, owner, respondBy, request } = escalation;
  return publish(desk, work, type, () => ({
    escalation_id: Number(id),
    ticket_id: ticketId,
    customer_id: customerId,
    reason,
    priority,
    owner: owner?.id ?? null,
    respond_by: respondBy,
    summary: truncate(request, SUMMARY_LENGTH),
  }));
}
