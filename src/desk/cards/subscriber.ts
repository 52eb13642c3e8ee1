import type { Address } from "../../domain/people.ts";
import { say } from "../../domain/reply.ts";
import type { Log } from "../../infra/log.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { alertIfNoneCanBeMentioned } from "../../messaging/outbox/staff-posts.ts";
import { setTimer } from "../../messaging/timers.ts";
import { approvalsAwaitedBy } from "../../pending/waiting-approvals.ts";
import { awayAmong } from "../../people/colleagues.ts";
import { isSameTime } from "../../tickets/clocks.ts";
import type {
  ChangeOf,
  TicketChange,
  TicketEvent,
  TicketSubscriber,
  TicketUpdate,
} from "../../tickets/events.ts";
import { findEvent } from "../../tickets/events.ts";
import type { Hours } from "../../tickets/hours.ts";
import { referenceTo } from "../../tickets/references.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { isResolved, isTracked, staysInConsole, titleOf } from "../../tickets/ticket.ts";
import type { Staffing } from "../staffing.ts";
import type { CardBoard, Ping } from "./board.ts";
import { BRIEF_TIMER } from "./briefs.ts";
import type { PingRules } from "./pings.ts";
import { onCallPing, pingFor, replyNote } from "./pings.ts";
import type { Card } from "./store.ts";
import { cardOf, insertCard, saveCard } from "./store.ts";

/** These change nothing that a card shows. */
const UNSEEN: TicketChange["type"][] = [
  "commented",
  "escalation_requested",
  "deadline_near",
  "nudged",
  "incident_update_sent",
  "issue_commented",
];

function needsRewrite({ before, ticket, events }: TicketUpdate): boolean {
  const hasSameTurn = before.waitingOn === ticket.waitingOn && isSameTime(before.respondBy, ticket.respondBy);
  const audiences = ({ participants }: TicketState): string =>
    participants.map(({ audience }) => audience).join();
  if (audiences(before) !== audiences(ticket)) return true;
  if (events.some((event) => event.type === "incident_update_sent" && event.endsIncident)) return true;
  // A report may have brought a new participant.
  const isPlainMessage = (event: TicketEvent): boolean =>
    event.type === "asker_wrote" && !event.isReport && hasSameTurn;
  return events.some((event) => !UNSEEN.includes(event.type) && !isPlainMessage(event));
}

/** An escalation takes its card to the leads' channel, if the quiet one was elsewhere. */
async function escalateCard(
  tx: Transaction,
  board: CardBoard,
  ticket: TicketState,
  earlier: Card | null,
  { words, tried }: ChangeOf<"escalated">,
): Promise<Card> {
  const route = await board.routeFor(tx, ticket);
  const stays = earlier !== null && earlier.channel === route.channel;
  if (earlier && !stays) await board.retire(tx, ticket, earlier);
  const card = stays ? earlier : await insertCard(tx, ticket.id, route);
  // The model's summary follows by itself, so that the card never waits for it.
  if (route.channel) await setTimer(tx, { kind: BRIEF_TIMER, subject: referenceTo(ticket) }, new Date());
  return { ...card, leads: route.leads, request: words, tried, brief: null };
}

/** What is for an owner who is away goes to the leads too. */
async function withStandIns(sql: Sql, { owner }: TicketState, { leads }: Card, ping: Ping): Promise<Ping> {
  const isAway =
    owner !== null && ping.people.includes(owner.id) && (await awayAmong(sql, [owner.id])).length > 0;
  return isAway
    ? { ...ping, people: [...ping.people, ...leads], text: `(${owner.name} is away.) ${ping.text}` }
    : ping;
}

/** What an asker writes may take back a request that a lead is about to approve. */
async function noteApprovals(
  tx: Transaction,
  board: CardBoard,
  ticket: TicketState,
  card: Card,
): Promise<void> {
  const askers = ticket.participants.map(({ person }) => person.id);
  const lines = (await approvalsAwaitedBy(tx, askers)).map(({ id, askerName }) =>
    say(
      `${askerName} also has a request that waits for a lead, as approval ${id}. Check that it is still wanted.`,
    ),
  );
  if (lines.length > 0) await board.note(tx, ticket, card, lines);
}

export interface CardSubscriberOptions {
  board: CardBoard;
  outbox: Outbox;
  hours: Hours;
  leads: Address[];
  staffing: Staffing;
  log: Log;
}

/** Gives each tracked ticket a card, keeps it true, and tells staff under it what they should know. */
export function cardSubscriber({
  board,
  outbox,
  hours,
  leads,
  staffing,
  log,
}: CardSubscriberOptions): TicketSubscriber {
  const rules: PingRules = { hours, leads, reachable: (people) => board.reachable(people) };

  async function announce(tx: Transaction, ticket: TicketState, { channel, leads }: Card): Promise<void> {
    if (!channel)
      return log.warn({ ticketId: ticket.id }, "A ticket was escalated, but DESKHAND_TRIAGE is not set");
    await alertIfNoneCanBeMentioned(
      tx,
      outbox,
      channel,
      leads,
      `${titleOf(ticket)} needs a person. Its card is in ${channel}.`,
    );
  }

  return async (tx, update) => {
    const { before, ticket, events } = update;
    // A sample that a real asker has joined needs a card where staff look for one.
    const hasLeftConsole = staysInConsole(before) && !staysInConsole(ticket);
    const stored = hasLeftConsole ? null : await cardOf(tx, ticket.id);
    if (!stored && (!isTracked(ticket) || isResolved(ticket))) return;
    const escalated = findEvent(update, "escalated");
    const isRaisedAgain = escalated ?? findEvent(update, "escalated_again");
    const earlier = stored && isRaisedAgain ? await board.repostIfRefused(tx, ticket, stored) : stored;

    let card: Card;
    if (escalated) card = await escalateCard(tx, board, ticket, earlier, escalated);
    else card = earlier ?? (await insertCard(tx, ticket.id, await board.routeFor(tx, ticket)));
    const isNewPost = card.postId === null;
    if (isNewPost && isResolved(ticket)) return;
    if (isNewPost) card = await board.show(tx, ticket, card);
    // The console reads the ticket itself, so nobody would see a sample's notes or rewrites.
    if (staysInConsole(ticket)) return saveCard(tx, card);
    // Those who would be called know of the incident already.
    if (isNewPost && !escalated && findEvent(update, "incident_linked")) return;

    for (const event of events) {
      if (event.type === "escalated" && isNewPost) await announce(tx, ticket, card);
      else if (event.type === "replied" && event.postIds.length > 0) {
        const { body, ...more } = replyNote(update, event);
        await board.note(tx, ticket, card, body, more);
      } else {
        const ping = pingFor(update, event, card, rules);
        if (ping) await board.ping(tx, ticket, card, await withStandIns(tx, ticket, card, ping));
      }
    }
    if (isNewPost || findEvent(update, "asker_wrote")) await noteApprovals(tx, board, ticket, card);
    const call = staffing.isForOnCall(ticket) && onCallPing(update, card, await staffing.onCall(tx));
    if (call) await board.ping(tx, ticket, card, call);
    if (!isNewPost && needsRewrite(update)) await board.show(tx, ticket, card);
  };
}
