import { tierOf } from "../customers/store.ts";
import { cardOf } from "../desk/cards/store.ts";
import { WEBHOOK } from "../domain/adapter.ts";
import type { EventType, WebhookEvent, WebhookTarget } from "../domain/events.ts";
import { encodeEvent } from "../domain/post-bodies.ts";
import { truncate } from "../domain/text.ts";
import type { Handoff } from "../domain/turn.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import type { ClockRules } from "../tickets/clocks.ts";
import { timingOf } from "../tickets/clocks.ts";
import type { TicketChange, TicketSubscriber, TicketUpdate } from "../tickets/events.ts";
import { findEvent } from "../tickets/events.ts";
import { addBusinessTime } from "../tickets/hours.ts";
import type { TicketState } from "../tickets/ticket.ts";
import { staysInConsole } from "../tickets/ticket.ts";

const SUMMARY_LENGTH = 200;

/** The changes that `ticket.updated` reports. Deliveries, deadlines and talk in the ticket's chat are not among them. */
const UPDATES: TicketChange["type"][] = [
  "commented",
  "replied",
  "claimed",
  "assigned",
  "unassigned",
  "tagged",
  "continued",
  "absorbed",
  "handed_back",
  "priority_set",
  "status_set",
  "waiting_on_set",
  "resolved",
  "reopened",
  "issue_ended",
];

function ticketData({
  id,
  customerId,
  status,
  priority,
  owner,
  issue,
  waitingOn,
  tags,
}: TicketState): object {
  return {
    ticket_id: id,
    customer_id: customerId,
    status,
    priority,
    assignee: owner?.id ?? null,
    waiting_on: waitingOn,
    tags,
    summary: truncate(issue, SUMMARY_LENGTH),
  };
}

function ticketEvents({ actor, ticket, events }: TicketUpdate): WebhookEvent[] {
  // The system that a file came from may be the one that listens.
  if (actor.origin === "import") return [];
  const data = ticketData(ticket);
  if (findEvent({ events }, "opened")) return [{ type: "ticket.created", data }];
  const missed = findEvent({ events }, "deadline_missed");
  if (missed && !ticket.escalation) {
    const { deadline } = missed;
    const dueAt = deadline === "resolution" ? ticket.resolveBy : ticket.respondBy;
    return [{ type: "ticket.overdue", data: { ...data, deadline, due_at: dueAt } }];
  }
  const isUpdate = events.some(
    (event) => UPDATES.includes(event.type) || (event.type === "asker_wrote" && event.isReport),
  );
  return isUpdate ? [{ type: "ticket.updated", data }] : [];
}

const ESCALATION_EVENTS: Partial<Record<TicketChange["type"], EventType>> = {
  escalated: "escalation.opened",
  claimed: "escalation.claimed",
  deadline_missed: "escalation.overdue",
  resolved: "escalation.resolved",
  handed_back: "escalation.handed_back",
};

async function escalationEvents(
  sql: Sql,
  { actor, before, ticket, events }: TicketUpdate,
): Promise<WebhookEvent[]> {
  const escalation = ticket.escalation ?? before.escalation;
  if (!escalation) return [];
  const claimant = ticket.ownership === "claimed" ? ticket.owner?.id : null;
  const found: WebhookEvent[] = [];
  for (const event of events) {
    const type =
      event.type === "reopened" && event.escalation ? "escalation.reopened" : ESCALATION_EVENTS[event.type];
    if (!type) continue;
    const request = event.type === "escalated" ? event.words : (await cardOf(sql, ticket.id))?.request;
    const data = {
      escalation_id: Number(escalation.id),
      ticket_id: ticket.id,
      customer_id: ticket.customerId,
      reason: escalation.reason,
      priority: ticket.priority,
      // An escalation that has ended belongs to whoever ended it.
      owner: (ticket.escalation ? claimant : actor.person?.id) ?? null,
      respond_by: ticket.respondBy ?? escalation.respondBy ?? before.respondBy,
      summary: truncate(request || ticket.issue, SUMMARY_LENGTH),
      ...(event.type === "deadline_missed" && { deadline: event.deadline }),
    };
    found.push({ type, data });
  }
  return found;
}

function alertData(escalationId: string, { customerId, reason, priority, request }: Handoff): object {
  return {
    escalation_id: Number(escalationId),
    customer_id: customerId,
    reason,
    priority,
    owner: null,
    summary: truncate(request, SUMMARY_LENGTH),
  };
}

/** Queues each event for the webhooks that want it, in the transaction of the change. */
export class Webhooks {
  private readonly targets: Record<string, WebhookTarget>;
  private readonly outbox: Outbox;
  private readonly rules: ClockRules;

  constructor(targets: Record<string, WebhookTarget>, outbox: Outbox, rules: ClockRules) {
    this.rules = rules;
    this.targets = targets;
    this.outbox = outbox;
  }

  readonly subscriber: TicketSubscriber = async (tx, update) => {
    if (Object.keys(this.targets).length === 0 || staysInConsole(update.ticket)) return;
    for (const event of [...ticketEvents(update), ...(await escalationEvents(tx, update))])
      await this.publish(tx, event);
  };

  /** A pager must hear of an escalation even when its ticket cannot be written. */
  readonly onTicketlessAlert = async (
    tx: Transaction,
    escalationId: string,
    handoff: Handoff,
  ): Promise<void> => {
    const { intents = [], priority, customerId } = handoff;
    const tier = await tierOf(tx, customerId);
    const { hours, now, targets } = timingOf(this.rules, { intents, priority, tier }, new Date());
    const respondBy = addBusinessTime(hours, now, targets.firstResponse);
    const data = { ...alertData(escalationId, handoff), ticket_id: null, respond_by: respondBy };
    await this.publish(tx, { type: "escalation.opened", data });
  };

  /** The ticket's own escalation goes on, so the pager can close this one. */
  readonly onTicketlessAlertMerged = (
    tx: Transaction,
    escalationId: string,
    handoff: Handoff,
    ticketId: number,
  ): Promise<void> => {
    const data = { ...alertData(escalationId, handoff), ticket_id: ticketId, respond_by: null };
    return this.publish(tx, { type: "escalation.resolved", data });
  };

  async publish(tx: Transaction, { type, data }: WebhookEvent): Promise<void> {
    const body = encodeEvent({ type, timestamp: new Date(), data });
    for (const [channel, { events }] of Object.entries(this.targets)) {
      const to = { platform: WEBHOOK, channel, thread: null };
      if (events.includes(type))
        await this.outbox.post(tx, { kind: "event", conversationId: null, to, body });
    }
  }
}
