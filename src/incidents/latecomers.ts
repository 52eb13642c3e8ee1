import { placeState } from "../desk/channels.ts";
import type { FindKnownProblem, KnownAnswer } from "../desk/features.ts";
import { findAct, topicOf, type Understanding } from "../domain/acts.ts";
import { requestText } from "../domain/message.ts";
import { type Reply, say } from "../domain/reply.ts";
import { SituationChanged, type TurnMessage } from "../domain/turn.ts";
import type { Voice } from "../domain/wording.ts";
import type { Database, Transaction, TransactionStep } from "../infra/postgres/database.ts";
import type { Voices } from "../languages/voices.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { type Actor, actorOf, TIMER } from "../tickets/actor.ts";
import type { TicketCommands } from "../tickets/commands.ts";
import { recipientsOf } from "../tickets/recipients.ts";
import { refForMany } from "../tickets/replies.ts";
import { lockOpening } from "../tickets/requests.ts";
import { lockTicketsOfTurn, readTickets } from "../tickets/store.ts";
import { isResolved, type TicketState, takesPart } from "../tickets/ticket.ts";
import { noteOnTicket, updatePost, wordsOf } from "./broadcasts/posts.ts";
import { latestUpdate, type SentBroadcast } from "./broadcasts/store.ts";
import { readFollowUp } from "./follow-ups.ts";
import type { Incidents } from "./incidents.ts";
import { asksNothingElse, needsOwnReply } from "./own-replies.ts";
import type { ReportReader } from "./reports.ts";
import { deleteLink, lockIfOpen, openIncidentOfTicket, ticketIdsOf } from "./store.ts";

export interface LatecomerOptions {
  db: Database;
  outbox: Outbox;
  voices: Voices;
  tickets: TicketCommands;
  incidents: Incidents;
  reader: ReportReader;
}

function quoted(update: SentBroadcast | null, { wording, formatTime }: Voice): Reply {
  return update
    ? [say(wording("incident_latest", { when: formatTime(update.sentAt) })), wordsOf(update)]
    : [];
}

/** The bot links and unlinks, though the turn is the customer's. */
function botIn(message: TurnMessage): Actor {
  return { ...actorOf(message), person: null };
}

/** Answers customers who write about an open incident with what a lead last sent about it, and links their tickets. */
export class Latecomers {
  private readonly options: LatecomerOptions;

  constructor(options: LatecomerOptions) {
    this.options = options;
  }

  readonly find: FindKnownProblem = async (message, { understanding, ticketInHand, hasTicket }) => {
    const { db, reader } = this.options;
    if (message.content.tooLong) return null;
    const linked = ticketInHand === null ? null : await openIncidentOfTicket(db, ticketInHand);
    if (linked && ticketInHand !== null)
      return this.findFollowUp(message, understanding.request, ticketInHand, linked.id);
    const incident = hasTicket ? null : await reader.incidentFor(db, understanding.request);
    if (!incident || !asksNothingElse(understanding, await reader.wordsOf(db, incident.id))) return null;
    return (tx) => this.answerReport(tx, message, understanding, incident.id);
  };

  /** For a ticket that was opened in another way, such as by a form. False when it is about no open incident. */
  async linkTicket(tx: Transaction, found: TicketState): Promise<boolean> {
    const { outbox, voices, tickets, incidents, reader } = this.options;
    const match = await reader.incidentFor(tx, found.issue);
    const incident = match && (await lockIfOpen(tx, match.id));
    if (!incident) return false;
    const ticket = await incidents.add(tx, TIMER, incident, found);
    const update = await latestUpdate(tx, incident.id);
    if (!update) return true;
    const affected = { ticket, needsOwnReply: await needsOwnReply(tx, reader, ticket, incident.id) };
    const postIds: string[] = [];
    for (const recipient of recipientsOf(ticket)) {
      // No lead has seen that this ticket is linked, so it is told only where the bot may speak unchecked.
      const { mode, paused } = await placeState(tx, recipient.place);
      if (paused || mode === "draft" || mode === "off") continue;
      postIds.push(await outbox.post(tx, await updatePost(tx, voices, update, affected, recipient)));
    }
    if (postIds.length > 0) await noteOnTicket(tx, tickets.engineering, update, ticket.id, postIds);
    return true;
  }

  private async answerReport(
    tx: Transaction,
    message: TurnMessage,
    understanding: Understanding,
    incidentId: number,
  ): Promise<KnownAnswer> {
    const { tickets, incidents, reader } = this.options;
    const { conversationId, place, voice } = message;
    const reported = await this.putOnTicket(tx, message, understanding, incidentId);
    // The words may have joined an earlier ticket of theirs, which stays in the incident that it has.
    const current = await openIncidentOfTicket(tx, reported.id);
    const incident = await lockIfOpen(tx, current?.id ?? incidentId);
    if (!incident) throw new SituationChanged("Its incident was resolved meanwhile.");
    const ticket = current ? reported : await incidents.add(tx, botIn(message), incident, reported);

    const update = await latestUpdate(tx, incident.id);
    const reply = [
      say(voice.wording("incident_known", { ticket: ticket.id })),
      ...quoted(update, voice),
      say(voice.wording("incident_other_problem")),
    ];
    const recipient = recipientsOf(ticket).find((one) => one.conversationId === conversationId);
    if (!update || !recipient) return { ticket, reply, deliveryRef: null };
    // The customer can read that note, and a draft may yet be discarded.
    const isDraft = (await placeState(tx, place)).mode === "draft";
    if (!isDraft) await noteOnTicket(tx, tickets.engineering, update, ticket.id, []);
    const answers = !(await needsOwnReply(tx, reader, ticket, incident.id));
    return { ticket, reply, deliveryRef: await refForMany(tx, ticket, recipient, update.sentBy, answers) };
  }

  /** Someone who has a ticket in the incident already gets no second one, however they word it. */
  private async putOnTicket(
    tx: Transaction,
    message: TurnMessage,
    { acts }: Understanding,
    incidentId: number,
  ): Promise<TicketState> {
    const { requests } = this.options.tickets;
    const { person } = message.caller;
    const { customerId } = person;
    const words = requestText(message.content);
    await lockOpening(tx, customerId, person);
    const own = (await readTickets(tx, await ticketIdsOf(tx, incidentId))).find(
      (ticket) => !isResolved(ticket) && ticket.customerId === customerId && takesPart(ticket, person),
    );
    await lockTicketsOfTurn(tx, message.conversationId, own ? [own.id] : []);
    if (own) return requests.add(tx, actorOf(message), { ticketId: own.id, words, track: false });
    const report = findAct(acts, "report");
    const topic = report ? topicOf(report) : "report_problem.fault";
    const opening = { customerId, issue: words, priority: "medium", topic, track: false } as const;
    return (await requests.open(tx, actorOf(message), opening)).ticket;
  }

  private async findFollowUp(
    message: TurnMessage,
    words: string,
    ticketId: number,
    incidentId: number,
  ): Promise<TransactionStep<KnownAnswer> | null> {
    const { db, reader } = this.options;
    const followUp = message.content.files
      ? "other"
      : readFollowUp(words, await reader.wordsOf(db, incidentId));
    if (followUp === "other") return null;
    return async (tx) => {
      const open = await lockTicketsOfTurn(tx, message.conversationId);
      if (!open.some(({ id }) => id === ticketId) || !(await lockIfOpen(tx, incidentId)))
        throw new SituationChanged("Its ticket or its incident was resolved meanwhile.");
      if (followUp === "news") return this.repeatUpdate(tx, message, ticketId, incidentId);
      return this.passToStaff(tx, message, ticketId, followUp === "different" ? incidentId : null);
    };
  }

  private async repeatUpdate(
    tx: Transaction,
    message: TurnMessage,
    ticketId: number,
    incidentId: number,
  ): Promise<KnownAnswer> {
    const { content, voice } = message;
    const heard = { ticketId, words: content.text, expectsAnswer: false };
    const ticket = await this.options.tickets.requests.hear(tx, actorOf(message), heard);
    const reply = [
      ...quoted(await latestUpdate(tx, incidentId), voice),
      say(voice.wording("incident_ongoing")),
    ];
    return { ticket, reply, deliveryRef: null };
  }

  /** `wrongIncidentId` is the one that they say is not theirs. */
  private async passToStaff(
    tx: Transaction,
    message: TurnMessage,
    ticketId: number,
    wrongIncidentId: number | null,
  ): Promise<KnownAnswer> {
    const { requests, engineering } = this.options.tickets;
    const { content, voice } = message;
    const ticket = await requests.hear(tx, actorOf(message), {
      ticketId,
      words: content.text,
      expectsAnswer: true,
    });
    if (wrongIncidentId !== null) {
      await deleteLink(tx, wrongIncidentId, ticketId);
      const change = { type: "incident_unlinked", incidentId: wrongIncidentId } as const;
      await engineering.release(tx, botIn(message), { ticketId, change });
    }
    const line = voice.wording(wrongIncidentId === null ? "incident_heard" : "incident_not_theirs", {
      ticket: ticketId,
    });
    return { ticket, reply: [say(line)], deliveryRef: null };
  }
}
