import { requireCustomer } from "../customers/store.ts";
import type { Intent } from "../domain/intent.ts";
import type { Person } from "../domain/people.ts";
import { isStaff } from "../domain/people.ts";
import { raisesPrivateTicket } from "../domain/private-tickets.ts";
import { findSameProblem } from "../domain/problems.ts";
import type { Priority } from "../domain/records.ts";
import { isHigher } from "../domain/records.ts";
import type { HandoffReason } from "../domain/turn.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import { lockKey } from "../infra/postgres/database.ts";
import { audit } from "../tools/audit.ts";
import type { Actor } from "./actor.ts";
import { hasStaffRights } from "./actor.ts";
import { beginEscalation } from "./escalations.ts";
import type { EventLog } from "./event-log.ts";
import { trackIf } from "./event-log.ts";
import type { TicketChange } from "./events.ts";
import { reopening } from "./handling.ts";
import { changesInTurn, wasJustChased } from "./history.ts";
import { join, markWaiting } from "./participants.ts";
import { openProblems } from "./records.ts";
import { appendToIssue, insertTicket, lockOpenTicket, lockTicket, refuseIfMerged } from "./store.ts";
import type { TicketState } from "./ticket.ts";
import { isResolved, isTracked, takesPart } from "./ticket.ts";

export interface ProblemReport {
  customerId: number | null;
  issue: string;
  priority: Priority;
  topic: string | null;
  /** Give it its card and clocks now. A turn does that when it commits, once it knows whether to call the leads. */
  track: boolean;
  /** Its words are a message that nobody answered. */
  wasUnanswered?: boolean;
  /** The customer may not read its words. That is always so for what staff type in a chat. */
  isInternal?: boolean | undefined;
}

export interface Opened {
  ticket: TicketState;
  /** It was added to a ticket for the same problem. */
  isMerged: boolean;
}

export interface AskerMessage {
  ticketId: number;
  words: string;
  /** False for thanks, and for a question on another subject that the bot has answered. */
  expectsAnswer: boolean;
  /** It asks for news. */
  isChase?: boolean | undefined;
  /** The problem that it reports, for a ticket that has named none. */
  topic?: string | undefined;
}

export interface EscalationRequest {
  ticketId: number;
  reason: HandoffReason;
  words: string;
  /** It is raised to this, and never lowered. */
  priority?: Priority;
  intents?: Intent[];
  /** What the bot did and said first. */
  tried?: string;
  /** The words are under the card already. */
  areWordsShown?: boolean;
  reservedId?: string;
}

function raiseTo(priority: Priority | undefined, ticket: TicketState): TicketChange[] {
  return priority && isHigher(priority, ticket.priority) ? [{ type: "priority_set", priority }] : [];
}

/** Staff who report or escalate someone else's ticket do not become its asker. */
async function joinIfAsker(tx: Transaction, actor: Actor, ticket: TicketState): Promise<TicketState> {
  const { person, chat } = actor;
  refuseIfMerged(ticket);
  if (!person || !chat) return ticket;
  const isParticipant = takesPart(ticket, person);
  if (isStaff(person) && !isParticipant) return ticket;
  await join(tx, ticket, person, chat);
  await markWaiting(tx, ticket.id, actor);
  return { ...ticket, conversationId: chat.conversationId };
}

/** Two threads that report one problem at the same moment must see each other's ticket. It comes before any ticket's lock. */
export function lockOpening(tx: Transaction, customerId: number | null, asker: Person): Promise<void> {
  return lockKey(tx, `tickets of ${customerId ?? asker.id}`);
}

async function wasOpenedIn(tx: Transaction, turnId: string, ticketId: number): Promise<boolean> {
  const changes = await changesInTurn(tx, turnId);
  return changes.some((one) => one.ticketId === ticketId && one.change.type === "opened");
}

/** The commands by which a request comes to a ticket, and to the leads. */
export class RequestCommands {
  private readonly log: EventLog;

  constructor(log: EventLog) {
    this.log = log;
  }

  /** Opens a ticket. In a chat, a repeat of an unresolved problem is added to its ticket instead. */
  async open(tx: Transaction, actor: Actor, report: ProblemReport): Promise<Opened> {
    const { person, chat } = actor;
    const { customerId, issue, priority, topic, track } = report;
    if (customerId !== null) await requireCustomer(tx, customerId);
    if (person && chat) {
      await lockOpening(tx, customerId, person);
      const same = findSameProblem(report, await openProblems(tx, customerId, person, chat.conversationId));
      if (same)
        return {
          ticket: await this.add(tx, actor, { ...report, ticketId: same.id, words: issue }),
          isMerged: true,
        };
    }
    const ticket = await insertTicket(tx, {
      customerId: customerId ?? person?.channelCustomerId ?? null,
      requester: person?.id ?? null,
      issue,
      isInternal: (chat !== undefined || report.isInternal === true) && hasStaffRights(actor),
      isPrivate: Boolean(person && chat && raisesPrivateTicket({ person, audience: chat.audience })),
      wasUnanswered: report.wasUnanswered ?? false,
      topic,
      priority,
      conversationId: chat?.conversationId ?? null,
    });
    if (person && chat) await join(tx, ticket, person, chat);
    const changes: TicketChange[] = [{ type: "opened" }, ...trackIf(track, ticket)];
    return { ticket: await this.log.append(tx, actor, ticket, changes), isMerged: false };
  }

  /** Adds more about the problem. In a chat its writer joins the ticket, which is reopened if need be. */
  async add(
    tx: Transaction,
    actor: Actor,
    input: { ticketId: number; words: string; priority?: Priority; track: boolean },
  ): Promise<TicketState> {
    const { ticketId, words, priority, track } = input;
    const ticket = await joinIfAsker(tx, actor, await lockTicket(tx, ticketId));
    const isAsker = !hasStaffRights(actor);
    const reopens = isAsker && actor.chat !== undefined && isResolved(ticket);
    // The words go under the card, so one that the turn did not open cannot wait for its commit to get that.
    const needsCard =
      isAsker &&
      !isTracked(ticket) &&
      actor.turnId !== undefined &&
      !(await wasOpenedIn(tx, actor.turnId, ticketId));
    return this.log.append(tx, actor, ticket, [
      ...(reopens ? [await reopening(tx, ticket, { byAsker: true })] : []),
      ...trackIf((track || needsCard) && (reopens || !isResolved(ticket)), ticket),
      ...raiseTo(priority, ticket),
      isAsker
        ? { type: "asker_wrote", words, isReport: true, expectsAnswer: true }
        : { type: "commented", words, isInternal: true },
    ]);
  }

  /** Makes the asker's next few words part of the request that they have just made. */
  async continue(
    tx: Transaction,
    actor: Actor,
    input: { ticketId: number; words: string },
  ): Promise<TicketState> {
    await lockOpenTicket(tx, input.ticketId);
    await appendToIssue(tx, input.ticketId, input.words);
    return this.log.append(tx, actor, await lockTicket(tx, input.ticketId), [{ type: "continued" }]);
  }

  /** Passes on what someone wrote in one of the ticket's conversations. */
  async hear(tx: Transaction, actor: Actor, message: AskerMessage): Promise<TicketState> {
    const { ticketId, words, topic, isChase } = message;
    const ticket = await lockOpenTicket(tx, ticketId);
    const isBystander = !takesPart(ticket, actor.person);
    // A reminder asks whether they still need help, so a person reads whatever they say to it.
    const expectsAnswer = message.expectsAnswer || (ticket.nudgedAt !== null && !isBystander);
    const nudges = isChase && !(await wasJustChased(tx, ticketId));
    if (expectsAnswer) await markWaiting(tx, ticketId, actor);
    return this.log.append(tx, actor, ticket, [
      {
        type: "asker_wrote",
        words,
        isReport: false,
        expectsAnswer,
        isBystander,
        ...(topic && { topic }),
        ...(nudges && { isChase: true }),
      },
    ]);
  }

  /** Gives an unresolved ticket its card and clocks, if it has none. */
  async track(tx: Transaction, actor: Actor, { ticketId }: { ticketId: number }): Promise<TicketState> {
    const ticket = await lockTicket(tx, ticketId);
    return this.log.append(tx, actor, ticket, trackIf(!isResolved(ticket), ticket));
  }

  /** For a turn's tool. The turn escalates in its own commit, together with the notice to the asker. */
  async requestEscalation(
    tx: Transaction,
    actor: Actor,
    input: { ticketId: number; words: string },
  ): Promise<TicketState> {
    const ticket = await joinIfAsker(tx, actor, await lockTicket(tx, input.ticketId));
    return this.log.append(tx, actor, ticket, [{ type: "escalation_requested", words: input.words }]);
  }

  /** Calls the leads to a ticket, which is reopened if need be. */
  async escalate(tx: Transaction, actor: Actor, request: EscalationRequest): Promise<TicketState> {
    const { ticketId, reason, words, intents = [], tried = "", areWordsShown = false } = request;
    const locked = await lockTicket(tx, ticketId);
    refuseIfMerged(locked);
    // In a turn, whoever asks has joined already.
    const ticket = actor.turnId ? locked : await joinIfAsker(tx, actor, locked);
    const changes: TicketChange[] = [
      ...(isResolved(ticket) ? [{ type: "reopened" as const, escalation: null }] : []),
      ...raiseTo(request.priority, ticket),
    ];
    if (ticket.escalation) {
      changes.push({ type: "escalated_again", reason, words: areWordsShown ? "" : words });
      return this.log.append(tx, actor, ticket, changes);
    }
    const escalation = await beginEscalation(tx, ticketId, reason, request.reservedId);
    await audit(tx, {
      actor: actor.person ?? "timer",
      turnId: actor.turnId,
      action: "escalate",
      args: { escalation_id: escalation.id, ticket_id: ticketId },
    });
    changes.push({ type: "escalated", escalation, intents, words, tried });
    return this.log.append(tx, actor, ticket, changes);
  }
}
