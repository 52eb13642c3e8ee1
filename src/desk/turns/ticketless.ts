import type { ReplyPart } from "../../domain/reply.ts";
import { say } from "../../domain/reply.ts";
import { truncate } from "../../domain/text.ts";
import type { Handoff, TurnMessage } from "../../domain/turn.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import { maybeOne } from "../../infra/postgres/database.ts";
import { MINUTE_MS } from "../../infra/time.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import {
  alertIfNoneCanBeMentioned,
  DETAILS_LEFT_OUT,
  staffPost,
} from "../../messaging/outbox/staff-posts.ts";
import type { TimerHandler } from "../../messaging/timers.ts";
import { setTimer } from "../../messaging/timers.ts";
import type { Roster } from "../../people/roster.ts";
import { namedLeads } from "../../people/roster.ts";
import type { Actor } from "../../tickets/actor.ts";
import { actorOf } from "../../tickets/actor.ts";
import { reserveEscalationId } from "../../tickets/escalations.ts";
import type { EscalationRequest, ProblemReport, RequestCommands } from "../../tickets/requests.ts";

// A person is reached even when a request's ticket cannot be written. The leads get an alert, and the ticket follows when it can.

export const TICKETLESS_TIMER = "ticketless_alert";

const QUOTED_LENGTH = 1200;

export interface TicketlessOptions {
  outbox: Outbox;
  requests: RequestCommands;
  roster: Roster;
  /** Called with the number that its escalation will have. */
  onAlert(tx: Transaction, escalationId: string, handoff: Handoff): Promise<void>;
  /** Called when that number goes unused, since the request joined a ticket that is escalated already. */
  onMerged(tx: Transaction, escalationId: string, handoff: Handoff, ticketId: number): Promise<void>;
}

/** A failure says nothing of what it is about, so it joins no ticket that merely happens to be in hand. */
export function reportOf({ person }: Actor, { reason, request, priority }: Handoff): ProblemReport {
  return {
    customerId: person?.customerId ?? null,
    issue: request || "(A button or a file, with no words.)",
    priority,
    topic: reason === "failure" ? null : "human.request",
    track: false,
  };
}

export function escalationOf(ticketId: number, handoff: Handoff): EscalationRequest {
  const { reason, request, priority, intents = [], tried = "" } = handoff;
  return { ticketId, reason, words: request, priority, intents, tried };
}

export class TicketlessAlerts {
  private readonly options: TicketlessOptions;

  constructor(options: TicketlessOptions) {
    this.options = options;
  }

  /** Returns the id of the post that tells the leads; null when no triage channel is set. */
  async raise(tx: Transaction, message: TurnMessage, handoff: Handoff): Promise<string | null> {
    const { outbox, roster, onAlert } = this.options;
    const { conversationId, caller } = message;
    const id = await reserveEscalationId(tx);
    const actor = { ...actorOf(message), turnId: undefined };
    await tx.query("insert into ticketless_alerts values ($1, $2, $3)", [id, actor, handoff]);
    await setTimer(tx, { kind: TICKETLESS_TIMER, subject: id }, new Date(Date.now() + MINUTE_MS));
    await onAlert(tx, id, handoff);
    if (!roster.triage) return null;

    const leads = namedLeads(roster);
    const text = "Someone needs a person, and I couldn't open their ticket. It gets a card as soon as I can.";
    const heading: ReplyPart = { type: "mentions", people: leads, text };
    const { name, id: asker } = caller.person;
    const body = [heading, say(`${name} (${asker}) wrote: “${truncate(handoff.request, QUOTED_LENGTH)}”`)];
    await alertIfNoneCanBeMentioned(tx, outbox, roster.triage, leads, text);
    const post = staffPost(roster.triage, "alert", body, [heading, DETAILS_LEFT_OUT]);
    return outbox.post(tx, { ...post, conversationId, asker, urgency: "escalated" });
  }

  /** A timer that fails is tried again, so this goes on until the ticket can be written. */
  readonly openTicket: TimerHandler = async (tx, { subject }) => {
    const { requests, onMerged } = this.options;
    const query = "delete from ticketless_alerts where id = $1 returning actor, handoff";
    const alert = await maybeOne<{ actor: Actor; handoff: Handoff }>(tx, query, [subject]);
    if (!alert) return;
    const { actor, handoff } = alert;
    const { ticket } = await requests.open(tx, actor, reportOf(actor, handoff));
    await requests.escalate(tx, actor, { ...escalationOf(ticket.id, handoff), reservedId: subject });
    if (ticket.escalation) await onMerged(tx, subject, handoff, ticket.id);
  };
}
