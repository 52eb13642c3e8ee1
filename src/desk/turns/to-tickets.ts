import { findAct, type TicketStep, topicOf, type Understanding } from "../../domain/acts.ts";
import { isStaff } from "../../domain/people.ts";
import type { ConditionalLine } from "../../domain/post.ts";
import { namesNoProblem } from "../../domain/problems.ts";
import { replyAsText } from "../../domain/reply.ts";
import { errorText } from "../../domain/text.ts";
import type { Handoff, TurnMessage, TurnRef } from "../../domain/turn.ts";
import { SituationChanged } from "../../domain/turn.ts";
import type { Voice } from "../../domain/wording.ts";
import type { Log } from "../../infra/log.ts";
import type { Database, Sql, Transaction } from "../../infra/postgres/database.ts";
import { transaction } from "../../infra/postgres/database.ts";
import { holdFence } from "../../infra/postgres/fence.ts";
import { lastPostInThread } from "../../messaging/outbox/card-posts.ts";
import { actorOf } from "../../tickets/actor.ts";
import type { HandlingCommands } from "../../tickets/handling.ts";
import type { TurnChange } from "../../tickets/history.ts";
import { changesInTurn } from "../../tickets/history.ts";
import type { Hours } from "../../tickets/hours.ts";
import { ownTicketsNamedIn } from "../../tickets/participants.ts";
import type { EscalationRequest, RequestCommands } from "../../tickets/requests.ts";
import { lockTicket, lockTicketsOfTurn, readTicket } from "../../tickets/store.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { isResolved, isTracked, mayWithdraw } from "../../tickets/ticket.ts";
import { onceForKey } from "../../tools/writes.ts";
import type { CardBoard } from "../cards/board.ts";
import { deliveryLines } from "../cards/pings.ts";
import { cardOf } from "../cards/store.ts";
import { outOfHoursText, reopenedLine, reopenedText } from "../notices.ts";
import type { GivenRating } from "./decision.ts";
import type { TicketlessAlerts } from "./ticketless.ts";
import { escalationOf, reportOf } from "./ticketless.ts";
import type { Hearer } from "./tickets-here.ts";

/** A line for the end of a reply. Its wording may wait for a post to staff. */
export type DeskLine = ConditionalLine | string;

export interface Passed {
  lines: DeskLine[];
  /** The card, as text, when the turn called the leads. */
  escalation: string | null;
}

export interface TicketWorkOptions {
  db: Database;
  requests: RequestCommands;
  handling: HandlingCommands;
  board: CardBoard;
  alerts: TicketlessAlerts;
  hours: Hours;
  log: Log;
}

const CUT_SHORT =
  "[That is only its start: the message was over the limit, so ask them for the rest as a file.]";

/** For words that are on the ticket already. */
function asUrgent(ticketId: number, words: string): EscalationRequest {
  return { ticketId, words, areWordsShown: true, reason: "urgent", priority: "high" };
}

function addsWords({ change }: TurnChange): boolean {
  return ["opened", "asker_wrote", "commented", "escalation_requested"].includes(change.type);
}

/** Brings a turn's message to the tickets that it belongs to, and words what its writer is told of that. */
export class TurnTickets {
  private readonly options: TicketWorkOptions;

  constructor(options: TicketWorkOptions) {
    this.options = options;
  }

  /** Opens a ticket for a hand-off that has none, before the turn's commit. It stays without one if that fails. */
  async withTicket(turn: TurnRef, message: TurnMessage, handoff: Handoff): Promise<Handoff> {
    const { db, requests, log } = this.options;
    if (handoff.ticketId !== null) return handoff;
    const actor = actorOf(message);
    try {
      const { ticketId } = await transaction(db, async (tx) => {
        await holdFence(tx, turn);
        return onceForKey(tx, { key: `${turn.id}:handoff`, turn: null, tool: "handoff" }, async () => ({
          ticketId: (await requests.open(tx, actor, reportOf(actor, handoff))).ticket.id,
        }));
      });
      return { ...handoff, ticketId };
    } catch (error) {
      log.error({ turn: turn.id, error: errorText(error) }, "A hand-off's ticket could not be opened");
      return handoff;
    }
  }

  /** Locks every ticket that the commit may change. */
  async lock(
    tx: Transaction,
    message: TurnMessage,
    mayHaveWritten: boolean,
    steps: TicketStep[] = [],
  ): Promise<LockedTickets> {
    const changes = mayHaveWritten ? await changesInTurn(tx, message.turnId) : [];
    const { caller, content, conversationId } = message;
    const namedIds = isStaff(caller.person)
      ? []
      : await ownTicketsNamedIn(tx, content.text, caller.person.id);
    const changedIds = [...changes, ...steps].map(({ ticketId }) => ticketId);
    const open = await lockTicketsOfTurn(tx, conversationId, [...changedIds, ...namedIds]);
    const named: TicketState[] = [];
    for (const id of namedIds) {
      const ticket = open.some((one) => one.id === id) ? null : await readTicket(tx, id);
      if (ticket && !isResolved(ticket)) named.push(ticket);
    }
    return { changes, open, named };
  }

  /** Calls the leads if the turn hands off, and gives a quiet card to any other ticket that it wrote on. */
  async finish(
    tx: Transaction,
    message: TurnMessage,
    changes: TurnChange[],
    handoff: Handoff | null,
  ): Promise<Passed> {
    const { requests } = this.options;
    const passed = handoff
      ? await this.handOff(tx, message, changes, handoff)
      : { lines: [], escalation: null };
    for (const { ticketId, change } of changes) {
      const isAnother = change.type === "escalation_requested" && handoff && ticketId !== handoff.ticketId;
      if (isAnother)
        await requests.escalate(tx, actorOf(message), { ticketId, reason: "judgement", words: "" });
    }
    const tickets: TicketState[] = [];
    for (const ticketId of new Set(changes.filter(addsWords).map(({ ticketId }) => ticketId)))
      tickets.push(await requests.track(tx, actorOf(message), { ticketId }));
    await this.passFilesOn(tx, message, tickets);
    return {
      ...passed,
      lines: [
        ...this.linesAbout(changes, message.voice),
        ...this.dueLines(message, changes, tickets),
        ...(await this.replyLines(tx, changes)),
        ...passed.lines,
      ],
    };
  }

  /** Puts the message under these tickets' cards. Urgent words that only a ticket hears also call the leads to it. */
  async passOn(
    tx: Transaction,
    message: TurnMessage,
    { acts, kind, isUrgent }: Understanding,
    hearers: Hearer[],
  ): Promise<void> {
    const { requests } = this.options;
    const { content, caller } = message;
    const actor = actorOf(message);
    const problem =
      acts.find(({ topic }) => ["fault", "access", "outage"].includes(topic)) ?? findAct(acts, "dispute");
    const words = content.tooLong ? `${content.text}\n${CUT_SHORT}` : content.text;
    for (const { ticket, expectsAnswer, isChase } of hearers) {
      const ticketId = ticket.id;
      if (!isTracked(ticket)) await requests.track(tx, actor, { ticketId });
      await requests.hear(tx, actor, {
        ticketId,
        words,
        expectsAnswer,
        isChase,
        topic: problem && namesNoProblem(ticket) ? topicOf(problem) : undefined,
      });
      if (!expectsAnswer || isStaff(caller.person)) continue;
      if (isUrgent) await requests.escalate(tx, actor, asUrgent(ticketId, words));
      else if (kind === "person")
        await requests.escalate(tx, actor, { ticketId, words, areWordsShown: true, reason: "asked" });
    }
    await this.passFilesOn(
      tx,
      message,
      hearers.map(({ ticket }) => ticket),
    );
  }

  /** Chases or resolves one of the asker's tickets, and says what came of it. */
  async take(tx: Transaction, message: TurnMessage, { does, ticketId }: TicketStep): Promise<DeskLine> {
    const { requests, handling } = this.options;
    const { wording } = message.voice;
    const actor = actorOf(message);
    if (isResolved(await requests.track(tx, actor, { ticketId })))
      return wording("ticket_is_resolved", { ticket: ticketId });
    const words = message.content.text;
    const isChase = does === "chase";
    const ticket = await requests.hear(tx, actor, { ticketId, words, expectsAnswer: isChase, isChase });
    if (isChase) {
      const postId = await this.lastPostOn(tx, ticketId);
      const otherwise = wording("chased_unseen");
      return postId ? { postId, ifSent: wording("chased"), otherwise } : otherwise;
    }
    if (!mayWithdraw(ticket, message.caller.person)) return wording("left_to_team", { ticket: ticketId });
    await handling.withdraw(tx, actor, { ticketId });
    return wording("closed_by_asker", { ticket: ticketId });
  }

  async rate(tx: Transaction, message: TurnMessage, given: GivenRating): Promise<string> {
    await this.options.handling.rate(tx, actorOf(message), given);
    return message.voice.wording("rated");
  }

  async continueRequest(
    tx: Transaction,
    message: TurnMessage,
    { isUrgent }: Understanding,
    ticketId: number,
  ): Promise<void> {
    const { requests } = this.options;
    const actor = actorOf(message);
    const words = message.content.text;
    if (isResolved(await lockTicket(tx, ticketId)))
      throw new SituationChanged("Its ticket was resolved meanwhile.");
    await requests.continue(tx, actor, { ticketId, words });
    if (isUrgent) await requests.escalate(tx, actor, asUrgent(ticketId, words));
  }

  /** For "still broken". */
  async reopen(
    tx: Transaction,
    message: TurnMessage,
    { isUrgent }: Understanding,
    ticketId: number,
  ): Promise<string> {
    const { requests, hours } = this.options;
    const actor = actorOf(message);
    const words = message.content.text;
    const ticket = await requests.add(tx, actor, { ticketId, words, track: true });
    if (isUrgent) await requests.escalate(tx, actor, asUrgent(ticketId, words));
    await this.passFilesOn(tx, message, [ticket]);
    return reopenedText(ticket, hours, message.voice);
  }

  /** `told` if the last post under the ticket's card gets through, and otherwise that nobody has seen it. */
  async whetherSeen(sql: Sql, ticket: TicketState, told: string, voice: Voice): Promise<DeskLine> {
    return this.ifSent(await this.lastPostOn(sql, ticket.id), told, voice, ticket);
  }

  private async lastPostOn(sql: Sql, ticketId: number): Promise<string | null> {
    const postId = (await cardOf(sql, ticketId))?.postId;
    return postId ? lastPostInThread(sql, postId) : null;
  }

  /** When to expect a reply to an ordinary problem that has just got its ticket. */
  private dueLines({ caller, voice }: TurnMessage, changes: TurnChange[], tickets: TicketState[]): string[] {
    const { wording, formatTime } = voice;
    const opened = changes.filter(({ change }) => change.type === "opened").map(({ ticketId }) => ticketId);
    const isOrdinary = tickets.every(
      ({ escalation, topic }) => !escalation && topic !== "question.suggestion",
    );
    const respondBy = tickets.find(({ id }) => opened.includes(id))?.respondBy;
    return respondBy && isOrdinary && !isStaff(caller.person)
      ? [wording("reply_due", { when: formatTime(respondBy) })]
      : [];
  }

  private ifSent(postId: string | null, told: string, voice: Voice, ticket?: TicketState): DeskLine {
    const { wording } = voice;
    const otherwise = wording("handed_off_unseen");
    if (!postId) return otherwise;
    const withHours = (text: string): string =>
      `${text} ${outOfHoursText(this.options.hours, voice, ticket)}`.trim();
    return {
      postId,
      ifSent: withHours(told),
      ifQueued: withHours(wording("handed_off_queued")),
      otherwise,
      correction: wording("handed_off_at_last"),
    };
  }

  private async handOff(
    tx: Transaction,
    message: TurnMessage,
    changes: TurnChange[],
    handoff: Handoff,
  ): Promise<Passed> {
    const { requests, board, alerts } = this.options;
    const { voice } = message;
    const { ticketId } = handoff;
    const told = voice.wording("handed_off");
    if (ticketId === null)
      return {
        lines: [this.ifSent(await alerts.raise(tx, message, handoff), told, voice)],
        escalation: handoff.request,
      };
    const areWordsShown = changes.some(
      (one) => one.ticketId === ticketId && ["asker_wrote", "commented"].includes(one.change.type),
    );
    const ticket = await requests.escalate(tx, actorOf(message), {
      ...escalationOf(ticketId, handoff),
      areWordsShown,
    });
    const card = await cardOf(tx, ticketId);
    return {
      lines: [await this.whetherSeen(tx, ticket, told, voice)],
      escalation: card && replyAsText(await board.render(tx, ticket, card)),
    };
  }

  /** What a tool's receipt does not say: that a ticket was reopened, or that a public comment reached nobody. */
  private linesAbout(changes: TurnChange[], voice: Voice): string[] {
    const askersTickets = changes
      .filter(({ change }) => change.type === "asker_wrote")
      .map(({ ticketId }) => ticketId);
    return changes.flatMap(({ ticketId, change }) => {
      if (change.type === "reopened" && askersTickets.includes(ticketId))
        return reopenedLine(ticketId, voice);
      const isUnsent = change.type === "commented" && change.isUnsent;
      return isUnsent
        ? `Ticket #${ticketId} was not raised in a chat, so the comment was sent to nobody.`
        : [];
    });
  }

  /** Whom each reply of this turn reached. */
  async replyLines(sql: Sql, changes: TurnChange[]): Promise<ConditionalLine[]> {
    const lines: ConditionalLine[] = [];
    for (const { ticketId, change } of changes) {
      const ticket = change.type === "replied" && (await readTicket(sql, ticketId));
      if (ticket) lines.push(...deliveryLines(ticket, change));
    }
    return lines;
  }

  /** An asker's earlier files go too. Staff's may have been for the bot alone. */
  passFilesOn(
    tx: Transaction,
    { caller, conversationId, turnId }: TurnMessage,
    tickets: TicketState[],
  ): Promise<void> {
    return this.options.board.passFilesOn(
      tx,
      tickets,
      conversationId,
      isStaff(caller.person) ? turnId : null,
    );
  }
}

export interface LockedTickets {
  /** What the turn's tools did. */
  changes: TurnChange[];
  /** In this conversation. */
  open: TicketState[];
  /** The writer's open tickets in other conversations, whose numbers the message gives. */
  named: TicketState[];
}
