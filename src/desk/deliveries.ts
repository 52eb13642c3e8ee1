import type { Destination } from "../domain/adapter.ts";
import type { Address } from "../domain/people.ts";
import { address } from "../domain/people.ts";
import { say } from "../domain/reply.ts";
import { ARCHIVED, failureInWords } from "../domain/send-failures.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import { backoffMs, MINUTE_MS } from "../infra/time.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import type { DeliveryListener, FailedPost } from "../messaging/outbox/sender-options.ts";
import { staffPost } from "../messaging/outbox/staff-posts.ts";
import type { TimerKind } from "../messaging/timers.ts";
import { setTimer } from "../messaging/timers.ts";
import type { Roster } from "../people/roster.ts";
import { namedLeads } from "../people/roster.ts";
import { lockReferenced } from "../tickets/lock-referenced.ts";
import { referenceTo } from "../tickets/references.ts";
import type { DeliveryRef, ReplyCommands } from "../tickets/replies.ts";
import { lockTicketIfAny, readTicket } from "../tickets/store.ts";
import { isResolved, type TicketState, titleOf } from "../tickets/ticket.ts";
import type { CardBoard } from "./cards/board.ts";
import { cardOf, ticketOfPosts } from "./cards/store.ts";
import { nameOfChannel } from "./channel-life/store.ts";

/** A refusal does not pass by itself, so a card is tried again only as often as someone might have mended the channel. */
const FIRST_RETRY_MS = MINUTE_MS / 2;

export const CARD_RETRY_TIMER = "card_retry";

export interface DeliveryOptions {
  outbox: Outbox;
  replies: ReplyCommands;
  roster: Roster;
}

function addressOf(to: Destination): Address {
  return address(to.platform, "user" in to ? to.user : to.channel);
}

async function ticketOfPost(tx: Transaction, postId: string): Promise<TicketState | null> {
  const ticketId = await ticketOfPosts(tx, [postId]);
  return ticketId === null ? null : readTicket(tx, ticketId);
}

/** The leads hear directly, since triage is what refused. */
async function alertLeads(
  { outbox, roster }: DeliveryOptions,
  tx: Transaction,
  ticket: TicketState | null,
  { to }: FailedPost,
  reason: string,
): Promise<void> {
  const leads = (ticket && (await cardOf(tx, ticket.id))?.leads) ?? namedLeads(roster);
  const what = ticket ? `${titleOf(ticket)} needs a person` : "Something waits for a lead";
  const remedy = reason === ARCHIVED ? "Unarchive that channel and add me" : "Add me to that channel";
  await outbox.alert(
    tx,
    leads,
    `${what}, but I can't post in ${await nameOfChannel(tx, addressOf(to))} (${failureInWords(reason)}). ` +
      `${remedy}, or set another. “deskhand status” lists what waits.`,
  );
}

/** An ordinary ticket's card is only tried again. */
async function onCardRefused(
  options: DeliveryOptions,
  tx: Transaction,
  post: FailedPost,
  reason: string,
): Promise<void> {
  const ticket = await ticketOfPost(tx, post.id);
  if (ticket) {
    const retryAt = new Date(Date.now() + backoffMs(post.refusals + 1, FIRST_RETRY_MS));
    await setTimer(tx, { kind: CARD_RETRY_TIMER, subject: referenceTo(ticket) }, retryAt);
  }
  const isOrdinary = ticket !== null && !ticket.escalation;
  if (post.refusals === 0 && !isOrdinary) await alertLeads(options, tx, ticket, post, reason);
}

/** Those whom a note mentions hear directly. A pressing one calls the leads, unless its refused card has done so. */
async function onNoteRefused(
  options: DeliveryOptions,
  tx: Transaction,
  post: FailedPost,
  reason: string,
): Promise<void> {
  const { to, body, isPressing, underPostId, underPlatformId } = post;
  const ticket = underPostId ? await ticketOfPost(tx, underPostId) : null;
  if (!ticket) return;
  if (isPressing) return underPlatformId ? alertLeads(options, tx, ticket, post, reason) : undefined;
  const people = body.flatMap((part) => (part.type === "mentions" ? part.people : []));
  await options.outbox.alert(
    tx,
    people,
    `${titleOf(ticket)} needs you, but I can't post in ${await nameOfChannel(tx, addressOf(to))} (${failureInWords(reason)}). Say “show ticket ${ticket.id}” to read it.`,
  );
}

/** Tells tickets what became of their replies, and staff of any other post that was refused. */
export function deliveryListener(options: DeliveryOptions): DeliveryListener {
  const { outbox, replies, roster } = options;
  return {
    lock: (tx, deliveryRef) => lockTicketIfAny(tx, (deliveryRef as DeliveryRef).ticketId),
    onDelivered: (tx, deliveryRef) => replies.onDelivered(tx, deliveryRef as DeliveryRef),
    async onFailed(tx, post, reason) {
      const { kind, to, fileId, deliveryRef } = post;
      if (deliveryRef) return replies.onFailed(tx, deliveryRef as DeliveryRef, reason);
      if (kind === "card") return onCardRefused(options, tx, post, reason);
      if (kind === "note") return onNoteRefused(options, tx, post, reason);
      if ((kind !== "reply" && kind !== "notice") || !roster.triage) return;
      const what = fileId ? "file" : "reply";
      const body = [
        say(
          `I couldn't deliver a ${what} to ${await nameOfChannel(tx, addressOf(to))} (${failureInWords(reason)}), so they have not seen it.`,
        ),
      ];
      await outbox.post(tx, staffPost(roster.triage, "alert", body, body));
    },
  };
}

export function cardRetry(board: CardBoard): TimerKind {
  return {
    lock: (tx, { subject }) => lockReferenced(tx, subject),
    async fire(tx, { subject }) {
      const ticket = await lockReferenced(tx, subject);
      const card = ticket && !isResolved(ticket) ? await cardOf(tx, ticket.id) : null;
      if (ticket && card) await board.repostIfRefused(tx, ticket, card);
    },
  };
}
