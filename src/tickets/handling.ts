import { Refused } from "../domain/errors.ts";
import type { Address, Person } from "../domain/people.ts";
import type { Priority, TicketStatus, WaitingOn } from "../domain/records.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import type { Actor } from "./actor.ts";
import { isInteractive, requireStaff, requireStaffMember } from "./actor.ts";
import { isSameTime } from "./clocks.ts";
import { resumeEscalation } from "./escalations.ts";
import type { EventLog } from "./event-log.ts";
import { trackIf } from "./event-log.ts";
import type { Closing, TicketChange } from "./events.ts";
import {
  markLinked,
  markNamed,
  markRated,
  markResolved,
  markWaiting,
  ticketsOfUnnamed,
} from "./participants.ts";
import { type Carrying, carryTickets, returnTickets } from "./signed-in.ts";
import { guestTicketIds, lockOpenTicket, lockTicket, refuseIfMerged } from "./store.ts";
import { tagChange } from "./tags.ts";
import type { Owner, Rating, TicketState } from "./ticket.ts";
import {
  conversationsOf,
  isResolved,
  mayBeNoRequest,
  mayHandBack,
  mayWithdraw,
  takesPart,
  titleOf,
} from "./ticket.ts";

export interface OnTicket {
  ticketId: number;
}

export interface TicketEdit extends OnTicket {
  status?: TicketStatus | undefined;
  priority?: Priority | undefined;
  /** Text is stored as it is, and null leaves the ticket to nobody. */
  assignee?: Owner | string | null | undefined;
  addTags?: string[] | undefined;
  removeTags?: string[] | undefined;
  waitingOn?: WaitingOn | undefined;
  snoozedUntil?: Date | undefined;
  /** Give it a card if it has none, and tell its askers of a resolve. People's commands do; programs must ask. */
  notify?: boolean | undefined;
}

function asOwner({ id, name }: Person): Owner {
  return { id, name };
}

/** The change that makes this person the one who answers. The bot's unsent answers to an escalation are dropped. */
export async function claiming(
  tx: Transaction,
  outbox: Outbox,
  ticket: TicketState,
  person: Person,
): Promise<TicketChange> {
  if (ticket.escalation) await outbox.dropAnswers(tx, conversationsOf(ticket));
  return { type: "claimed", owner: asOwner(person) };
}

/** An ordinary ticket that its asker reopens goes back to the owner who resolved it. An escalation goes back to the leads. */
export async function reopening(
  tx: Transaction,
  ticket: TicketState,
  { byAsker = false } = {},
): Promise<TicketChange> {
  refuseIfMerged(ticket);
  const escalation = await resumeEscalation(tx, ticket);
  const wasResolvedByOwner = ticket.owner !== null && ticket.owner.id === ticket.resolvedBy?.id;
  return { type: "reopened", escalation, keepsClaim: byAsker && wasResolvedByOwner && !escalation };
}

export async function resolving(
  tx: Transaction,
  { person }: Actor,
  ticket: TicketState,
  how: Closing,
): Promise<TicketChange> {
  await markResolved(tx, ticket.id, how.notify);
  return { type: "resolved", by: person && asOwner(person), ...how };
}

function ownerChange({ person }: Actor, ticket: TicketState, { assignee }: TicketEdit): TicketChange[] {
  if (assignee === undefined) return [];
  if (assignee === null) return ticket.owner && !isResolved(ticket) ? [{ type: "unassigned" }] : [];
  const given = typeof assignee === "string" ? { id: assignee, name: assignee } : assignee;
  if (given.id === ticket.owner?.id) return [];
  return [{ type: "assigned", owner: person?.id === given.id ? asOwner(person) : given }];
}

function waitingOnChange(ticket: TicketState, edit: TicketEdit): TicketChange[] {
  const { snoozedUntil = null, waitingOn = snoozedUntil ? "snoozed" : undefined } = edit;
  if (waitingOn === undefined) return [];
  if ((waitingOn === "snoozed") !== (snoozedUntil !== null))
    throw new Refused("A snooze needs a time to end, and nothing else takes one.");
  if (snoozedUntil && snoozedUntil <= new Date())
    throw new Refused("That time has passed, so I've done nothing.");
  if ((edit.status ?? ticket.status) === "resolved")
    throw new Refused(`A resolved ticket waits on nobody, so I've done nothing to ticket #${ticket.id}.`);
  const isSame = waitingOn === ticket.waitingOn && isSameTime(snoozedUntil, ticket.snoozedUntil);
  return isSame ? [] : [{ type: "waiting_on_set", waitingOn, snoozedUntil }];
}

/** The commands by which staff work a ticket, and its askers close, reopen and rate it. A refusal changes nothing. */
export class HandlingCommands {
  private readonly log: EventLog;
  private readonly outbox: Outbox;

  constructor(log: EventLog, outbox: Outbox) {
    this.log = log;
    this.outbox = outbox;
  }

  /** With `fromColleague`, it also takes a ticket that someone else has claimed. */
  async claim(
    tx: Transaction,
    actor: Actor,
    input: OnTicket & { fromColleague?: boolean },
  ): Promise<TicketState> {
    const person = requireStaffMember(actor);
    const ticket = await lockOpenTicket(tx, input.ticketId);
    const { owner, ownership } = ticket;
    if (ownership === "claimed" && owner?.id === person.id)
      throw new Refused("You have already claimed this.");
    if (ownership === "claimed" && !input.fromColleague)
      throw new Refused(`${owner?.name} has already claimed this.`);
    const claimed = await claiming(tx, this.outbox, ticket, person);
    return this.log.append(tx, actor, ticket, [...trackIf(true, ticket), claimed]);
  }

  /** The bot answers again, and an escalation ends. The ticket keeps its owner and its clocks. */
  async handBack(tx: Transaction, actor: Actor, { ticketId }: OnTicket): Promise<TicketState> {
    const person = requireStaffMember(actor);
    const ticket = await lockOpenTicket(tx, ticketId);
    if (!mayHandBack(ticket)) {
      const state = ticket.ownership === "handed_back" ? "was already handed back" : "is not claimed";
      throw new Refused(`${titleOf(ticket)} ${state}, so I've done nothing.`);
    }
    const owner = ticket.owner ?? asOwner(person);
    return this.log.append(tx, actor, ticket, [...trackIf(true, ticket), { type: "handed_back", owner }]);
  }

  async resolve(tx: Transaction, actor: Actor, { ticketId }: OnTicket): Promise<TicketState> {
    requireStaff(actor);
    const ticket = await lockOpenTicket(tx, ticketId);
    const resolved = await resolving(tx, actor, ticket, { notify: true, isAbandoned: false });
    return this.log.append(tx, actor, ticket, [resolved]);
  }

  /** Closes a ticket that should not have been one. Its askers are not told, and are not shown it. */
  async dismiss(tx: Transaction, actor: Actor, { ticketId }: OnTicket): Promise<TicketState> {
    requireStaff(actor);
    const ticket = await lockOpenTicket(tx, ticketId);
    if (!mayBeNoRequest(ticket)) {
      const resolve = actor.origin === "console" ? "Resolve" : `“resolve ${ticketId}”`;
      throw new Refused(
        `The customer knows of ticket #${ticketId}, so I've not dismissed it. ${resolve} closes it and tells them.`,
      );
    }
    const dismissed = await resolving(tx, actor, ticket, {
      notify: false,
      isAbandoned: false,
      isDismissed: true,
    });
    return this.log.append(tx, actor, ticket, [dismissed]);
  }

  /** For an asker whose problem is gone. They know, so no notice is sent. */
  async withdraw(tx: Transaction, actor: Actor, { ticketId }: OnTicket): Promise<TicketState> {
    const ticket = await lockOpenTicket(tx, ticketId);
    if (!actor.person || !mayWithdraw(ticket, actor.person))
      throw new Refused(`${titleOf(ticket)} is for our team to close.`);
    return this.log.append(tx, actor, ticket, [
      await resolving(tx, actor, ticket, { notify: false, isAbandoned: false }),
    ]);
  }

  /** For staff and the ticket's own askers. It gets fresh deadlines. */
  async reopen(tx: Transaction, actor: Actor, { ticketId }: OnTicket): Promise<TicketState> {
    const ticket = await lockTicket(tx, ticketId);
    const isAsker = takesPart(ticket, actor.person);
    if (!isAsker) requireStaff(actor);
    if (!isResolved(ticket)) throw new Refused(`${titleOf(ticket)} is already open.`);

    if (isAsker) await markWaiting(tx, ticketId, actor);
    return this.log.append(tx, actor, ticket, [
      await reopening(tx, ticket, { byAsker: isAsker }),
      ...trackIf(true, ticket),
    ]);
  }

  /** Sets any of a ticket's fields. Those that are already so are left alone. */
  async edit(tx: Transaction, actor: Actor, edit: TicketEdit): Promise<TicketState> {
    requireStaff(actor);
    const ticket = await lockTicket(tx, edit.ticketId);
    const { status = ticket.status, priority = ticket.priority } = edit;
    const turn = waitingOnChange(ticket, edit);

    const changes: TicketChange[] = [];
    if (priority !== ticket.priority) changes.push({ type: "priority_set", priority });
    changes.push(
      ...ownerChange(actor, ticket, edit),
      ...tagChange(ticket.tags, edit.addTags, edit.removeTags),
    );
    if (status !== ticket.status)
      changes.push(...(await this.statusChanges(tx, actor, ticket, edit, status)));
    changes.push(...turn);
    const wantsCard = edit.notify ?? (isInteractive(actor) && changes.length > 0);
    return this.log.append(tx, actor, ticket, [
      ...changes,
      ...trackIf(wantsCard && status !== "resolved", ticket),
    ]);
  }

  /** Words that are sent to nobody. With `isInternal` false, the customer can read them on the ticket. */
  async comment(
    tx: Transaction,
    actor: Actor,
    input: OnTicket & {
      words: string;
      isInternal: boolean;
      notify?: boolean | undefined;
      fileIds?: string[];
    },
  ): Promise<TicketState> {
    requireStaff(actor);
    const { ticketId, words, isInternal, notify = isInteractive(actor), fileIds = [] } = input;
    const ticket = await lockTicket(tx, ticketId);
    return this.log.append(tx, actor, ticket, [
      ...trackIf(notify && !isResolved(ticket), ticket),
      {
        type: "commented",
        words,
        isInternal,
        isUnsent: notify && !isInternal,
        ...(fileIds.length > 0 && { fileIds }),
      },
    ]);
  }

  async rate(
    tx: Transaction,
    actor: Actor,
    { ticketId, rating }: OnTicket & { rating: Rating },
  ): Promise<TicketState> {
    const ticket = await lockTicket(tx, ticketId);
    const asked = ticket.participants.find(
      ({ person, wasAskedToRate }) => wasAskedToRate && person.id === actor.person?.id,
    );
    if (!asked) throw new Refused("Only the person who was asked can rate this.");
    if (asked.hasRated) throw new Refused("You have already rated this.");
    await markRated(tx, ticketId, asked.person.id);
    return this.log.append(tx, actor, ticket, [{ type: "rated", rating }]);
  }

  /** Lets the history, the card and the deadlines follow columns that an import has just written. */
  async noteImported(
    tx: Transaction,
    actor: Actor,
    { ticketId, fields }: OnTicket & { fields: string[] },
  ): Promise<void> {
    await this.log.append(tx, actor, await lockTicket(tx, ticketId), [{ type: "imported", fields }]);
  }

  /** For someone who wrote while the platform would not say who they are. */
  async nameAsker(tx: Transaction, actor: Actor, asker: Pick<Person, "id" | "name">): Promise<void> {
    for (const ticketId of await ticketsOfUnnamed(tx, asker.id)) {
      const ticket = await lockTicket(tx, ticketId);
      await markNamed(tx, ticketId, asker);
      await this.log.append(tx, actor, ticket, [{ type: "asker_named" }]);
    }
  }

  /** What someone opened as a guest becomes their customer's when they are linked, so that it stays in their sight. */
  async adoptGuestTickets(
    tx: Transaction,
    actor: Actor,
    input: { guest: Address; customerId: number },
  ): Promise<void> {
    const { guest, customerId } = input;
    for (const ticketId of await guestTicketIds(tx, guest)) {
      const ticket = await lockTicket(tx, ticketId);
      await markLinked(tx, ticketId, guest, customerId);
      await this.log.append(tx, actor, ticket, [
        { type: "linked", customerId: ticket.customerId ?? customerId },
      ]);
    }
  }

  carryGuestTickets(tx: Transaction, input: Carrying): Promise<void> {
    return carryTickets(this.log, tx, input);
  }

  returnGuestTickets(tx: Transaction, actor: Actor, guest: Address): Promise<void> {
    return returnTickets(this.log, tx, actor, guest);
  }

  private async statusChanges(
    tx: Transaction,
    actor: Actor,
    ticket: TicketState,
    edit: TicketEdit,
    status: TicketStatus,
  ): Promise<TicketChange[]> {
    if (status === "resolved") {
      // A tool's resolve has always ended an escalation aloud.
      const byDefault = isInteractive(actor) || (actor.origin === "tool" && ticket.escalation !== null);
      return [await resolving(tx, actor, ticket, { notify: edit.notify ?? byDefault, isAbandoned: false })];
    }
    if (!isResolved(ticket)) return [{ type: "status_set", status }];
    // The file comes from a system that knows nothing of the merge.
    if (ticket.mergedInto !== null && actor.origin === "import") return [];
    const reopened = await reopening(tx, ticket);
    return status === "open" ? [reopened] : [reopened, { type: "status_set", status }];
  }
}
