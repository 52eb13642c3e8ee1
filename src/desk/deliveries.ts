import type { Destination } from "../domain/adapter.ts";
import type { Address } from "../domain/people.ts";
import { address } from "../domain/people.ts";
import { say } from "../domain/reply.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import { backoffMs, MINUTE_MS } from "../infra/time.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import type { DeliveryListener, FailedPost } from "../messaging/outbox/sender-options.ts";
import { staffPost } from "../messaging/outbox/staff-posts.ts";
import type { TimerHandler } from "../messaging/timers.ts";
import { setTimer } from "../messaging/timers.ts";
import type { Roster } from "../people/roster.ts";
import { namedLeads } from "../people/roster.ts";
import { readReference, referenceTo } from "../tickets/references.ts";
import type { Receipt, ReplyCommands } from "../tickets/replies.ts";
import { lockTicketIfAny, readTicket } from "../tickets/store.ts";
import { isResolved, titleOf } from "../tickets/ticket.ts";
import type { CardBoard } from "./cards/board.ts";
import { cardOf, ticketOfPosts } from "./cards/store.ts";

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

/** The leads hear directly, since triage is what refused. An ordinary ticket's card is only tried again. */
async function onCardRefused(
  { outbox, roster }: DeliveryOptions,
  tx: Transaction,
  { id, to, refusals }: FailedPost,
  reason: string,
): Promise<void> {
  const ticketId = await ticketOfPosts(tx, [id]);
  const ticket = ticketId === null ? null : await readTicket(tx, ticketId);
  if (ticket) {
    const retryAt = new Date(Date.now() + backoffMs(refusals + 1, FIRST_RETRY_MS));
    await setTimer(tx, { kind: CARD_RETRY_TIMER, subject: referenceTo(ticket) }, retryAt);
  }
  if (refusals > 0 || (ticket && !ticket.escalation)) return;
  const leads = (ticket && (await cardOf(tx, ticket.id))?.leads) ?? namedLeads(roster);
  const what = ticket ? `${titleOf(ticket)} needs a person` : "Something waits for a lead";
  await outbox.alert(
    tx,
    leads,
    `${what}, but I can't post in ${addressOf(to)} (${reason}). ` +
      "Reopen that channel and add me, or set another. `deskhand status` lists what waits.",
  );
}

/** Tells tickets what became of their replies, and staff of any other post that was refused. */
export function deliveryListener(options: DeliveryOptions): DeliveryListener {
  const { outbox, replies, roster } = options;
  return {
    onDelivered: (tx, receipt) => replies.onDelivered(tx, receipt as Receipt),
    async onFailed(tx, post, reason) {
      const { kind, to, fileId, receipt } = post;
      if (receipt) return replies.onFailed(tx, receipt as Receipt, reason);
      if (kind === "card") return onCardRefused(options, tx, post, reason);
      if ((kind !== "reply" && kind !== "notice") || !roster.triage) return;
      const what = fileId ? "file" : "reply";
      const body = [
        say(`I couldn't deliver a ${what} to ${addressOf(to)} (${reason}), so they have not seen it.`),
      ];
      await outbox.post(tx, staffPost(roster.triage, "alert", body, body));
    },
  };
}

export function cardRetry(board: CardBoard): TimerHandler {
  return async (tx, { subject }) => {
    const reference = await readReference(tx, subject);
    const ticket = reference && (await lockTicketIfAny(tx, reference.ticketId));
    const card = ticket && !isResolved(ticket) ? await cardOf(tx, ticket.id) : null;
    if (ticket && card) await board.repostIfRefused(tx, ticket, card);
  };
}
