import type { Transaction } from "../infra/postgres/database.ts";
import type { Actor } from "./actor.ts";
import { type EventLog, ON_HOLD, trackIf } from "./event-log.ts";
import type { ChangeOf, TicketChange } from "./events.ts";
import { markAllWaiting } from "./participants.ts";
import { lockTicket } from "./store.ts";
import { isResolved, type TicketState } from "./ticket.ts";

interface OnTicket<Type extends TicketChange["type"]> {
  ticketId: number;
  change: ChangeOf<Type>;
}

type News =
  | "incident_linked"
  | "incident_update_sent"
  | "issue_filed"
  | "issue_linked"
  | "issue_changed"
  | "issue_commented";

/** The commands by which an incident, or an issue in a tracker, holds a ticket and lets it go. Their callers check rights. */
export class EngineeringCommands {
  private readonly log: EventLog;

  constructor(log: EventLog) {
    this.log = log;
  }

  /** An open ticket waits on someone else from now on. A reply that is owed stays owed. */
  async hold(
    tx: Transaction,
    actor: Actor,
    { ticketId, change }: OnTicket<"incident_linked" | "issue_requested" | "issue_linked">,
  ): Promise<TicketState> {
    const ticket = await lockTicket(tx, ticketId);
    const isOpen = !isResolved(ticket);
    const changes: TicketChange[] = [...trackIf(isOpen, ticket), change];
    if (isOpen && ticket.waitingOn !== "third_party") changes.push(ON_HOLD);
    return this.log.append(tx, actor, ticket, changes);
  }

  /** A ticket that waited on someone else is ours again, unless something else holds it too. */
  async release(
    tx: Transaction,
    actor: Actor,
    { ticketId, change }: OnTicket<"incident_unlinked" | "issue_unlinked" | "issue_failed">,
  ): Promise<TicketState> {
    const ticket = await lockTicket(tx, ticketId);
    const changes: TicketChange[] = [change];
    if (ticket.waitingOn === "third_party" && !(await this.log.isHeld(tx, ticketId)))
      changes.push({ type: "waiting_on_set", waitingOn: "us", snoozedUntil: null });
    return this.log.append(tx, actor, ticket, changes);
  }

  /** Its askers are owed the news, so it gets a deadline. One that was resolved in the meantime is reopened. */
  async bringBack(
    tx: Transaction,
    actor: Actor,
    { ticketId, change }: OnTicket<"issue_ended">,
  ): Promise<TicketState> {
    const ticket = await lockTicket(tx, ticketId);
    await markAllWaiting(tx, ticketId);
    const reopened: TicketChange[] = isResolved(ticket) ? [{ type: "reopened", escalation: null }] : [];
    return this.log.append(tx, actor, ticket, [...reopened, ...trackIf(true, ticket), change]);
  }

  /** For what leaves the turn where it is. */
  async note(tx: Transaction, actor: Actor, { ticketId, change }: OnTicket<News>): Promise<TicketState> {
    return this.log.append(tx, actor, await lockTicket(tx, ticketId), [change]);
  }
}
