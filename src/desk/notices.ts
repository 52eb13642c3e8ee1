import type { Button, Reply } from "../domain/reply.ts";
import { say } from "../domain/reply.ts";
import type { Wording } from "../domain/wording.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { actorName } from "../tickets/actor.ts";
import type { TicketSubscriber, TicketUpdate } from "../tickets/events.ts";
import { findEvent } from "../tickets/events.ts";
import type { Hours } from "../tickets/hours.ts";
import { formatTime, nextOpening } from "../tickets/hours.ts";
import { askToRate } from "../tickets/participants.ts";
import { noticeTo, recipientsOf } from "../tickets/recipients.ts";
import { referenceTo } from "../tickets/references.ts";
import { openTicketsIn } from "../tickets/store.ts";
import type { TicketState } from "../tickets/ticket.ts";
import { isWithStaff } from "../tickets/ticket.ts";

export interface NoticeOptions {
  outbox: Outbox;
  wording: Wording;
  /** Nobody is asked for a rating more often. */
  ratingPauseMs: number;
}

/** When to expect someone. Empty while the desk is open. */
export function outOfHoursText(hours: Hours, wording: Wording): string {
  const now = new Date();
  const opening = nextOpening(hours, now);
  return opening > now ? wording("out_of_hours", { when: formatTime(hours, opening) }) : "";
}

export function reopenedText(ticketId: number, hours: Hours, wording: Wording): string {
  return `${wording("reopened", { subject: `ticket #${ticketId}` })} ${outOfHoursText(hours, wording)}`.trim();
}

/** Tells a ticket's askers when it is resolved, or handed back to the bot. */
export function noticeSubscriber({ outbox, wording, ratingPauseMs }: NoticeOptions): TicketSubscriber {
  async function tellOfResolve(tx: Transaction, ticket: TicketState): Promise<void> {
    const id = referenceTo(ticket);
    const text = ticket.isAbandoned
      ? wording("closed_unanswered", { ticket: ticket.id })
      : wording("resolved", {
          name: ticket.resolvedBy?.name ?? "Our support team",
          subject: `ticket #${ticket.id}`,
        });
    const ratings: Button[] = [
      { label: "Good", press: { action: "rate_good", id } },
      { label: "Bad", press: { action: "rate_bad", id } },
    ];
    for (const recipient of recipientsOf(ticket)) {
      const body: Reply = [
        say(text),
        { type: "buttons", buttons: [{ label: "Reopen", press: { action: "reopen", id } }] },
      ];
      if (!ticket.isAbandoned && (await askToRate(tx, recipient, new Date(Date.now() - ratingPauseMs))))
        body.push(say(wording("ask_rating")), { type: "buttons", buttons: ratings });
      await outbox.post(tx, noticeTo(recipient, body));
    }
  }

  async function tellOfHandBack(tx: Transaction, { actor, ticket }: TicketUpdate): Promise<void> {
    for (const recipient of recipientsOf(ticket)) {
      const isStillWithStaff = (await openTicketsIn(tx, recipient.conversationId)).some(isWithStaff);
      const body = [say(wording("handed_back", { name: actorName(actor) }))];
      if (!isStillWithStaff) await outbox.post(tx, noticeTo(recipient, body));
    }
  }

  return async (tx, update) => {
    if (findEvent(update, "resolved")?.notify) await tellOfResolve(tx, update.ticket);
    if (findEvent(update, "handed_back")) await tellOfHandBack(tx, update);
  };
}
