import type { Transaction } from "../infra/postgres/database.ts";
import { cancelTimers, setTimer } from "../messaging/timers.ts";
import type { Timing } from "./clocks.ts";
import { isSameTime, resolutionDeadline, resolutionTime, responseDeadline, responseTime } from "./clocks.ts";
import type { TicketUpdate } from "./events.ts";
import { addBusinessTime } from "./hours.ts";
import { referenceTo } from "./references.ts";
import type { TicketState } from "./ticket.ts";

// Keeps a ticket's timers in step with its state.

/** The warning comes when this much of the time is gone. */
const WARN_AT = 0.75;

/** What becomes of a ticket whose customer has the turn and says nothing. In business time; null for never. */
export interface SilenceRules {
  nudgeAfterMs: number | null;
  /** Counted from the nudge. */
  closeAfterMs: number | null;
}

export type TicketTimerKind =
  | "response_warning"
  | "response_breach"
  | "resolution_warning"
  | "resolution_breach"
  | "snooze_end"
  | "nudge"
  | "close_abandoned";

/** Someone whom nobody has answered is not silent, whatever turn was set. */
function silentSince({ firstRespondedAt, restingSince }: TicketState): Date | null {
  return firstRespondedAt ? restingSince : null;
}

/** By kind: when the timer should fire, or null if it should not. */
function dueTimes(
  ticket: TicketState,
  timing: Timing,
  silence: SilenceRules,
): Record<TicketTimerKind, Date | null> {
  const response = responseDeadline(ticket);
  const resolution = resolutionDeadline(ticket);
  const after = (since: Date | null, ms: number | null): Date | null =>
    since && ms !== null ? addBusinessTime(timing.hours, since, ms) : null;
  return {
    response_warning: response && responseTime(ticket, timing, WARN_AT),
    response_breach: response?.at ?? null,
    resolution_warning: resolution && resolutionTime(ticket, timing, WARN_AT),
    resolution_breach: resolution?.at ?? null,
    snooze_end: ticket.snoozedUntil,
    nudge: ticket.nudgedAt ? null : after(silentSince(ticket), silence.nudgeAfterMs),
    close_abandoned: after(ticket.nudgedAt, silence.closeAfterMs),
  };
}

/** A timer is touched only when what it watches has changed, so that one which has fired does not fire again. */
function changedKinds({ before, ticket }: TicketUpdate): TicketTimerKind[] {
  const differs = (timeOf: (state: TicketState) => Date | null | undefined): boolean =>
    !isSameTime(timeOf(before) ?? null, timeOf(ticket) ?? null);
  const kinds: TicketTimerKind[] = [];
  if (differs((state) => responseDeadline(state)?.at)) kinds.push("response_warning", "response_breach");
  if (differs((state) => resolutionDeadline(state)?.at))
    kinds.push("resolution_warning", "resolution_breach");
  if (differs((state) => state.snoozedUntil)) kinds.push("snooze_end");
  if (differs(silentSince) || differs((state) => state.nudgedAt)) kinds.push("nudge", "close_abandoned");
  return kinds;
}

export async function scheduleTimers(
  tx: Transaction,
  update: TicketUpdate,
  timing: Timing,
  silence: SilenceRules,
): Promise<void> {
  const { before, ticket } = update;
  const kinds = changedKinds(update);
  if (kinds.length === 0) return;
  const subject = referenceTo(ticket);
  // The first release set its timers by the escalation's number.
  const escalation = before.escalation ?? ticket.escalation;
  await cancelTimers(tx, kinds, escalation ? [subject, escalation.id] : [subject]);

  const due = dueTimes(ticket, timing, silence);
  const resumesWithSameDeadline =
    isSameTime(before.resolveBy, ticket.resolveBy) && before.restingSince !== null;
  for (const kind of kinds) {
    const dueAt = due[kind];
    if (!dueAt) continue;
    // Nobody is warned of a time that has passed, or told again of a deadline that was missed before a rest.
    const isStale = kind.endsWith("_warning") || (kind === "resolution_breach" && resumesWithSameDeadline);
    if (dueAt > timing.now || !isStale) await setTimer(tx, { kind, subject }, dueAt);
  }
}
