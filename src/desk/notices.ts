import { isSenderOfForm } from "../domain/forms.ts";
import type { Button, Reply } from "../domain/reply.ts";
import { say } from "../domain/reply.ts";
import type { Voice } from "../domain/wording.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import type { Voices } from "../languages/voices.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { actorName } from "../tickets/actor.ts";
import type { TicketSubscriber, TicketUpdate } from "../tickets/events.ts";
import { findEvent } from "../tickets/events.ts";
import type { Hours } from "../tickets/hours.ts";
import { nextOpening } from "../tickets/hours.ts";
import { askToRate } from "../tickets/participants.ts";
import { noticeTo, recipientsOf } from "../tickets/recipients.ts";
import { referenceTo } from "../tickets/references.ts";
import { openTicketsIn } from "../tickets/store.ts";
import type { TicketState } from "../tickets/ticket.ts";
import { isWithStaff } from "../tickets/ticket.ts";

export interface NoticeOptions {
  outbox: Outbox;
  voices: Voices;
  /** Nobody is asked for a rating more often. */
  ratingPauseMs: number;
}

/** When to expect someone. Empty while the desk is open, and for a ticket that does not wait for that. */
export function outOfHoursText(hours: Hours, { wording, formatTime }: Voice, ticket?: TicketState): string {
  if (ticket?.isAroundTheClock) return "";
  const now = new Date();
  const opening = nextOpening(hours, now);
  return opening > now ? wording("out_of_hours", { when: formatTime(opening) }) : "";
}

export function reopenedLine(ticket: number, { wording }: Voice): string {
  return wording("reopened", { subject: wording("ticket_subject", { ticket }) });
}

export function reopenedText(ticket: TicketState, hours: Hours, voice: Voice): string {
  return `${reopenedLine(ticket.id, voice)} ${outOfHoursText(hours, voice, ticket)}`.trim();
}

/** Tells a ticket's askers when it is resolved, or handed back to the bot. */
export function noticeSubscriber({ outbox, voices, ratingPauseMs }: NoticeOptions): TicketSubscriber {
  async function tellOfResolve(tx: Transaction, ticket: TicketState): Promise<void> {
    const id = referenceTo(ticket);
    for (const recipient of recipientsOf(ticket)) {
      const { wording } = await voices.of(tx, recipient.language);
      // Only an asker can press the buttons, and a form's asker is its workflow.
      const isForm = recipient.people.every(({ id }) => isSenderOfForm(id));
      const text = ticket.isAbandoned
        ? wording("closed_unanswered", { ticket: ticket.id })
        : wording(isForm ? "resolved_form" : "resolved", {
            name: ticket.resolvedBy?.name ?? wording("support_team"),
            subject: wording("ticket_subject", { ticket: ticket.id }),
          });
      if (isForm) {
        await outbox.post(tx, noticeTo(recipient, [say(text)]));
        continue;
      }
      const ratings: Button[] = [
        { label: wording("label_good"), press: { action: "rate_good", id } },
        { label: wording("label_bad"), press: { action: "rate_bad", id } },
      ];
      const body: Reply = [
        say(text),
        { type: "buttons", buttons: [{ label: wording("label_reopen"), press: { action: "reopen", id } }] },
      ];
      if (!ticket.isAbandoned && (await askToRate(tx, recipient, new Date(Date.now() - ratingPauseMs))))
        body.push(say(wording("ask_rating")), { type: "buttons", buttons: ratings });
      await outbox.post(tx, noticeTo(recipient, body));
    }
  }

  async function tellOfHandBack(tx: Transaction, { actor, ticket }: TicketUpdate): Promise<void> {
    for (const recipient of recipientsOf(ticket)) {
      const isStillWithStaff = (await openTicketsIn(tx, recipient.conversationId)).some(isWithStaff);
      const { wording } = await voices.of(tx, recipient.language);
      const body = [say(wording("handed_back", { name: actorName(actor) }))];
      if (!isStillWithStaff) await outbox.post(tx, noticeTo(recipient, body));
    }
  }

  return async (tx, update) => {
    if (findEvent(update, "resolved")?.notify) await tellOfResolve(tx, update.ticket);
    if (findEvent(update, "handed_back")) await tellOfHandBack(tx, update);
  };
}
