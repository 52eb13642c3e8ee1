import { placeState } from "../desk/channels.ts";
import type { FindKnownProblem, KnownAnswer } from "../desk/features.ts";
import { type ActType, findAct, topicOf, type Understanding } from "../domain/acts.ts";
import { requestText } from "../domain/message.ts";
import { type Reply, say } from "../domain/reply.ts";
import { SituationChanged, type TurnMessage } from "../domain/turn.ts";
import type { Database, Transaction } from "../infra/postgres/database.ts";
import type { Voices } from "../languages/voices.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { actorOf, TIMER } from "../tickets/actor.ts";
import type { TicketCommands } from "../tickets/commands.ts";
import { recipientsOf } from "../tickets/recipients.ts";
import { refForMany } from "../tickets/replies.ts";
import { lockOpening } from "../tickets/requests.ts";
import { lockTicketsOfTurn } from "../tickets/store.ts";
import type { TicketState } from "../tickets/ticket.ts";
import { noteOnTicket, updatePost, wordsOf } from "./broadcasts/posts.ts";
import { latestUpdate } from "./broadcasts/store.ts";
import type { Incidents } from "./incidents.ts";
import type { ReportReader } from "./reports.ts";
import { lockIfOpen, openIncidentOfTicket } from "./store.ts";

/** With any other act, the message needs more than an update, and takes the usual way. */
const ABOUT_A_PROBLEM: ActType[] = ["report", "ask", "chase", "not_solved", "add", "chatter"];

export interface LatecomerOptions {
  db: Database;
  outbox: Outbox;
  voices: Voices;
  tickets: TicketCommands;
  incidents: Incidents;
  reader: ReportReader;
}

/** Links those who report an incident that is open already, and tells them what a lead last sent about it. */
export class Latecomers {
  private readonly options: LatecomerOptions;

  constructor(options: LatecomerOptions) {
    this.options = options;
  }

  readonly find: FindKnownProblem = async (message, understanding) => {
    const { db, reader } = this.options;
    const { acts, request } = understanding;
    if (message.content.tooLong || !acts.every(({ type }) => ABOUT_A_PROBLEM.includes(type))) return null;
    // A second question would be closed with the incident, and never answered.
    const requests = acts.filter(({ type }) => type !== "chatter").map(({ words }) => words);
    const incident = await reader.incidentFor(db, request, requests.length > 1 ? requests : []);
    return incident && ((tx) => this.answer(tx, message, understanding, incident.id));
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
    const postIds: string[] = [];
    for (const recipient of recipientsOf(ticket)) {
      // No lead has seen that this ticket is linked, so it is told only where the bot may speak unchecked.
      const { mode, paused } = await placeState(tx, recipient.place);
      if (paused || mode === "draft" || mode === "off") continue;
      postIds.push(await outbox.post(tx, await updatePost(tx, voices, update, ticket, recipient)));
    }
    if (postIds.length > 0) await noteOnTicket(tx, tickets.engineering, update, ticket.id, postIds);
    return true;
  }

  private async answer(
    tx: Transaction,
    message: TurnMessage,
    { acts }: Understanding,
    incidentId: number,
  ): Promise<KnownAnswer> {
    const { tickets, incidents } = this.options;
    const { caller, content, conversationId, voice } = message;
    const { wording, formatTime } = voice;
    const { customerId } = caller.person;
    const actor = actorOf(message);
    await lockOpening(tx, customerId, caller.person);
    await lockTicketsOfTurn(tx, conversationId);
    const report = findAct(acts, "report");
    const opened = await tickets.requests.open(tx, actor, {
      customerId,
      issue: requestText(content),
      priority: "medium",
      topic: report ? topicOf(report) : "report_problem.fault",
      track: false,
    });
    // The words may have joined an earlier ticket of theirs, which stays in the incident that it has.
    const current = await openIncidentOfTicket(tx, opened.ticket.id);
    const incident = await lockIfOpen(tx, current?.id ?? incidentId);
    if (!incident) throw new SituationChanged("Its incident was resolved meanwhile.");
    const ticket = await incidents.add(tx, { ...actor, person: null }, incident, opened.ticket);

    const update = await latestUpdate(tx, incident.id);
    const news: Reply = update
      ? [say(wording("incident_latest", { when: formatTime(update.sentAt) })), wordsOf(update)]
      : [];
    const reply = [
      say(wording("incident_known", { ticket: ticket.id })),
      ...news,
      say(wording("incident_other_problem")),
    ];
    const recipient = recipientsOf(ticket).find((one) => one.conversationId === conversationId);
    if (!update || !recipient) return { ticket, reply, deliveryRef: null };
    // The customer can read that note, and a draft may yet be discarded.
    const isDraft = (await placeState(tx, message.place)).mode === "draft";
    if (!isDraft) await noteOnTicket(tx, tickets.engineering, update, ticket.id, []);
    return { ticket, reply, deliveryRef: await refForMany(tx, ticket, recipient, update.sentBy) };
  }
}
