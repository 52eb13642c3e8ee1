import { say } from "../domain/reply.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import type { Voices } from "../languages/voices.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import type { TimerKind } from "../messaging/timers.ts";
import { audit } from "../tools/audit.ts";
import { TIMER } from "./actor.ts";
import type { RunningDeadline } from "./clocks.ts";
import { resolutionDeadline, responseDeadline } from "./clocks.ts";
import type { EventLog } from "./event-log.ts";
import { resolving } from "./handling.ts";
import { noticeTo, recipientsOf } from "./recipients.ts";
import { readReference } from "./references.ts";
import type { DeliveryRef } from "./replies.ts";
import type { SilenceRules, TicketTimerKind } from "./schedule.ts";
import { lockTicketIfAny } from "./store.ts";
import type { TicketState } from "./ticket.ts";
import { isResolved } from "./ticket.ts";

export type TimerHandlers = Record<TicketTimerKind, TimerKind>;

/** Null when the ticket is gone or resolved, or the timer was for an escalation that has ended. */
async function lockSubject(tx: Transaction, subject: string): Promise<TicketState | null> {
  const reference = await readReference(tx, subject);
  const ticket = reference && (await lockTicketIfAny(tx, reference.ticketId));
  if (!reference || !ticket || isResolved(ticket)) return null;
  const isForEnded = reference.escalationId !== null && reference.escalationId !== ticket.escalation?.id;
  return isForEnded ? null : ticket;
}

/** The commands that a ticket's timers give. */
export function ticketTimers(
  log: EventLog,
  outbox: Outbox,
  voices: Voices,
  { closeAfterMs }: SilenceRules,
): TimerHandlers {
  function onTicket(
    act: (tx: Transaction, ticket: TicketState, kind: string) => Promise<unknown>,
  ): TimerKind {
    return {
      lock: (tx, { subject }) => lockSubject(tx, subject),
      async fire(tx, { kind, subject }) {
        const ticket = await lockSubject(tx, subject);
        if (ticket) await act(tx, ticket, kind);
      },
    };
  }

  function onDeadline(
    type: "deadline_near" | "deadline_missed",
    deadlineOf: (ticket: TicketState) => RunningDeadline | null,
  ): TimerKind {
    return onTicket(async (tx, ticket, kind) => {
      const running = deadlineOf(ticket);
      if (!running) return;
      await log.append(tx, TIMER, ticket, [{ type, deadline: running.deadline }]);
      const args = { escalation_id: ticket.escalation?.id ?? null, ticket_id: ticket.id };
      await audit(tx, { actor: "timer", action: kind, args });
    });
  }

  return {
    response_warning: onDeadline("deadline_near", responseDeadline),
    response_breach: onDeadline("deadline_missed", responseDeadline),
    resolution_warning: onDeadline("deadline_near", resolutionDeadline),
    resolution_breach: onDeadline("deadline_missed", resolutionDeadline),
    snooze_end: onTicket(async (tx, ticket) => {
      if (ticket.waitingOn === "snoozed") await log.append(tx, TIMER, ticket, [{ type: "snooze_ended" }]);
    }),
    // The wait before closing begins when a nudge is delivered, so nobody's ticket is closed unwarned.
    nudge: onTicket(async (tx, ticket) => {
      if (ticket.waitingOn !== "customer") return;
      for (const recipient of recipientsOf(ticket)) {
        const { wording } = await voices.of(tx, recipient.language);
        const body = [say(wording("nudge", { ticket: ticket.id }))];
        if (closeAfterMs !== null) body.push(say(wording("nudge_before_closing")));
        const deliveryRef: DeliveryRef = { ticketId: ticket.id, participantId: recipient.id, reply: null };
        await outbox.post(tx, { ...noticeTo(recipient, body), deliveryRef });
      }
    }),
    close_abandoned: onTicket(async (tx, ticket) => {
      if (!ticket.nudgedAt || closeAfterMs === null) return;
      const closed = await resolving(tx, TIMER, ticket, { notify: true, isAbandoned: true });
      await log.append(tx, TIMER, ticket, [closed]);
    }),
  };
}
