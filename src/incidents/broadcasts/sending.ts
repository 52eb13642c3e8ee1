import { Refused } from "../../domain/errors.ts";
import type { WebhookEvent } from "../../domain/events.ts";
import type { Post } from "../../domain/post.ts";
import { plural } from "../../domain/text.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import { SECOND_MS } from "../../infra/time.ts";
import type { Voices } from "../../languages/voices.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { setTimer, setTimerNoLater, type Timer, type TimerKind } from "../../messaging/timers.ts";
import { type Actor, requireLead } from "../../tickets/actor.ts";
import type { TicketCommands } from "../../tickets/commands.ts";
import { lockTicketIfAny } from "../../tickets/store.ts";
import { isResolved } from "../../tickets/ticket.ts";
import { incidentEvent } from "../events.ts";
import { needsOwnReply } from "../own-replies.ts";
import { numbersOf } from "../proposals/card.ts";
import type { ReportReader } from "../reports.ts";
import { lockOpenIncident, markResolved } from "../store.ts";
import { addressesFor, type Reach } from "./audience.ts";
import { announcementPost, noteOnTicket, senderOf, updatePost } from "./posts.ts";
import {
  type Broadcast,
  insertSteps,
  lockBroadcast,
  markDiscarded,
  markSent,
  type SentBroadcast,
  type Step,
  sentBroadcast,
  takeSteps,
} from "./store.ts";
import { type Affected, affectedBy } from "./threads.ts";

// A press stores all its posts at once, held. A timer lets them go a few at a time, and from there the outbox sees to
// crashes and rate limits. So a platform's allowance is never used up, and no more than a few tickets are locked.

/** There is one for all broadcasts, which keeps them in order and to one pace. */
export const SENDING_TIMER: Timer = { kind: "broadcasts", subject: "all" };

const STEPS_AT_ONCE = 2;
const PAUSE_MS = SECOND_MS / 2;

export interface SendingOptions {
  outbox: Outbox;
  voices: Voices;
  tickets: TicketCommands;
  reach: Reach;
  reader: ReportReader;
  publish(tx: Transaction, event: WebhookEvent): Promise<void>;
}

type NewStep = Omit<Step, "broadcastId">;

async function lockPreviewed(tx: Transaction, id: string): Promise<Broadcast> {
  const broadcast = await lockBroadcast(tx, id);
  switch (broadcast?.status) {
    case "previewed":
      return broadcast;
    case "sent":
      throw new Refused(`${broadcast.sentBy?.name} has already sent that, so I've done nothing more.`);
    case "discarded":
      throw new Refused("That was discarded, so I've sent nothing.");
    case "outdated":
      throw new Refused(
        "That preview is out of date, so I've sent nothing. “incidents” shows what has been sent since.",
      );
    default:
      throw new Refused("I no longer have that preview, so I've sent nothing.");
  }
}

function receiptFor({ kind, incidentId }: Broadcast, steps: NewStep[], affected: Affected[]): string {
  const posts = steps.flatMap(({ postIds }) => postIds).length;
  if (kind === "announcement") return `I'm sending it to ${plural(posts, "chat")}.`;
  const sending = posts > 0 ? `I'm sending it to ${plural(posts, "thread")}.` : "I've sent nothing.";
  if (kind === "update") return `${sending} Whoever reports incident ${incidentId} from now on is told it.`;
  const kept = affected.flatMap(({ ticket, needsOwnReply }) => (needsOwnReply ? ticket : []));
  const resolving = `I'm resolving ${plural(affected.length - kept.length, "ticket")}.`;
  const left = kept.length > 0 ? ` Still open, for a reply of their own: ${numbersOf(kept)}.` : "";
  return `Incident ${incidentId} is resolved. ${sending} ${resolving}${left}`;
}

/** Sends what a lead has confirmed, to each recipient once. */
export class Sending {
  private readonly options: SendingOptions;

  constructor(options: SendingOptions) {
    this.options = options;
  }

  /** Returns what to tell the lead. An incident's threads are those that it has now, since some join after the preview. */
  async confirm(tx: Transaction, actor: Actor, id: string): Promise<string> {
    const lead = requireLead(actor);
    // First, since the timer's own work takes its locks after this one.
    await setTimerNoLater(tx, SENDING_TIMER, new Date());
    const previewed = await lockPreviewed(tx, id);
    const { incidentId } = previewed;
    const incident = incidentId === null ? null : await lockOpenIncident(tx, incidentId);
    const broadcast = await markSent(tx, previewed, lead);
    const affected = incident ? await affectedBy(tx, this.options.reader, incident.id) : [];
    const steps = incident
      ? await this.toThreads(tx, broadcast, affected)
      : await this.toAccounts(tx, broadcast);
    await insertSteps(tx, id, steps);
    if (incident) {
      const event =
        broadcast.kind === "resolution"
          ? await incidentEvent(tx, "incident.resolved", await markResolved(tx, incident.id), broadcast.words)
          : await incidentEvent(tx, "incident.updated", incident, broadcast.words);
      await this.options.publish(tx, event);
    }
    return receiptFor(broadcast, steps, affected);
  }

  async discard(tx: Transaction, actor: Actor, id: string): Promise<void> {
    requireLead(actor);
    await markDiscarded(tx, (await lockPreviewed(tx, id)).id);
  }

  readonly timer: TimerKind = {
    fire: async (tx) => {
      const steps = await takeSteps(tx, STEPS_AT_ONCE);
      const ticketIds = steps.flatMap(({ ticketId }) => ticketId ?? []).sort((a, b) => a - b);
      for (const id of ticketIds) await lockTicketIfAny(tx, id);
      for (const step of steps) await this.take(tx, step);
      if (steps.length > 0) await setTimer(tx, SENDING_TIMER, new Date(Date.now() + PAUSE_MS));
    },
  };

  private hold(tx: Transaction, post: Post): Promise<string> {
    return this.options.outbox.post(tx, { ...post, held: true });
  }

  private async toThreads(tx: Transaction, update: SentBroadcast, affected: Affected[]): Promise<NewStep[]> {
    const steps: NewStep[] = [];
    for (const one of affected) {
      const postIds: string[] = [];
      for (const recipient of one.recipients)
        postIds.push(await this.hold(tx, await updatePost(tx, this.options.voices, update, one, recipient)));
      steps.push({ ticketId: one.ticket.id, postIds });
    }
    return steps;
  }

  private async toAccounts(tx: Transaction, announcement: SentBroadcast): Promise<NewStep[]> {
    const { voices, reach } = this.options;
    const steps: NewStep[] = [];
    for (const to of await addressesFor(tx, reach, announcement.accountIds))
      steps.push({
        ticketId: null,
        postIds: [await this.hold(tx, announcementPost(voices, announcement, to))],
      });
    return steps;
  }

  private async take(tx: Transaction, { broadcastId, postIds, ticketId }: Step): Promise<void> {
    const { outbox, tickets, reader } = this.options;
    await outbox.release(tx, postIds);
    const ticket = ticketId === null ? null : await lockTicketIfAny(tx, ticketId);
    if (!ticket) return;
    const update = await sentBroadcast(tx, broadcastId);
    await noteOnTicket(tx, tickets.engineering, update, ticket.id, postIds);
    if (update.kind !== "resolution" || update.incidentId === null || isResolved(ticket)) return;
    // Asked again, since its customer may have written since the press.
    if (!(await needsOwnReply(tx, reader, ticket, update.incidentId)))
      await tickets.handling.resolve(tx, senderOf(update), { ticketId: ticket.id });
  }
}
