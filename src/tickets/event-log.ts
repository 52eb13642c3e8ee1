import { tierOf } from "../customers/store.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import type { Actor } from "./actor.ts";
import type { ClockRules, Timing } from "./clocks.ts";
import { timingOf } from "./clocks.ts";
import { recordEscalation } from "./escalations.ts";
import type { TicketChange, TicketEvent, TicketSubscriber } from "./events.ts";
import { appendEvent } from "./history.ts";
import { participantsOf } from "./participants.ts";
import type { SilenceRules } from "./schedule.ts";
import { scheduleTimers } from "./schedule.ts";
import { saveTicket } from "./store.ts";
import type { Owner, TicketState } from "./ticket.ts";
import { isResolved, isTracked } from "./ticket.ts";
import { applyChanges } from "./transitions.ts";

export const ON_HOLD: TicketChange = { type: "waiting_on_set", waitingOn: "third_party", snoozedUntil: null };

/** Whom the policy gives a ticket that has just come to the desk. */
export type OwnerChoice = (tx: Transaction, ticket: TicketState) => Promise<Owner | null>;

/** Whether an open incident, or an unfinished issue in a tracker, is linked to a ticket. */
export type HoldCheck = (sql: Sql, ticketId: number) => Promise<boolean>;

/** The one way in which a ticket changes: its row, its history, its timers and its subscribers, in one transaction. */
export class EventLog {
  private readonly rules: ClockRules;
  private readonly silence: SilenceRules;
  private readonly subscribers: TicketSubscriber[];
  private readonly chooseOwner: OwnerChoice;
  readonly isHeld: HoldCheck;

  constructor(
    rules: ClockRules,
    silence: SilenceRules,
    subscribers: TicketSubscriber[],
    chooseOwner: OwnerChoice,
    isHeld: HoldCheck,
  ) {
    this.isHeld = isHeld;
    this.chooseOwner = chooseOwner;
    this.rules = rules;
    this.silence = silence;
    this.subscribers = subscribers;
  }

  /** `before` is the ticket as the command locked it. Its participants are read again, since the command may have changed them. */
  async append(
    tx: Transaction,
    actor: Actor,
    before: TicketState,
    changes: TicketChange[],
  ): Promise<TicketState> {
    if (changes.length === 0) return before;
    const linked = changes.find((change) => change.type === "linked");
    const timingFor = await this.timing(tx, linked?.customerId ?? before.customerId);
    const participants = await participantsOf(tx, before.id);
    const changed = applyChanges({ ...before, participants }, changes, timingFor);
    const following = [
      ...(await this.firstAssignment(tx, before, changed)),
      ...(await this.backOnHold(tx, changes, changed)),
    ];
    const ticket = applyChanges(changed, following, timingFor);
    await saveTicket(tx, ticket);
    const events: TicketEvent[] = [];
    for (const change of [...changes, ...following])
      events.push(await appendEvent(tx, actor, ticket, change));

    const update = { actor, before, ticket, events };
    await recordEscalation(tx, update);
    await scheduleTimers(tx, update, timingFor(ticket), this.silence);
    for (const subscriber of this.subscribers) await subscriber(tx, update);
    return ticket;
  }

  /** It is part of the same update, so that the ticket's first card names its owner. */
  private async firstAssignment(
    tx: Transaction,
    before: TicketState,
    ticket: TicketState,
  ): Promise<TicketChange[]> {
    const needsOwner = !isTracked(before) && isTracked(ticket) && !ticket.owner && !isResolved(ticket);
    const owner = needsOwner ? await this.chooseOwner(tx, ticket) : null;
    return owner ? [{ type: "assigned", owner, isAutomatic: true }] : [];
  }

  /** A reply gives the customer the turn, and their silence would then close a ticket that waits for engineers. */
  private async backOnHold(sql: Sql, changes: TicketChange[], ticket: TicketState): Promise<TicketChange[]> {
    const isAnswered =
      ticket.waitingOn === "customer" && changes.some(({ type }) => type === "reply_delivered");
    return isAnswered && (await this.isHeld(sql, ticket.id)) ? [ON_HOLD] : [];
  }

  private async timing(sql: Sql, customerId: number | null): Promise<(ticket: TicketState) => Timing> {
    const tier = await tierOf(sql, customerId);
    const now = new Date();
    return ({ intents, priority }) => timingOf(this.rules, { intents, priority, tier }, now);
  }
}

/** The change that gives a ticket its card and clocks, if it is wanted and has none. */
export function trackIf(isWanted: boolean, ticket: TicketState): TicketChange[] {
  return isWanted && !isTracked(ticket) ? [{ type: "tracked" }] : [];
}
