import type { Intent } from "../domain/intent.ts";
import type { Priority } from "../domain/records.ts";
import type { Deadline } from "./events.ts";
import type { Hours } from "./hours.ts";
import { addBusinessTime, businessTimeBetween } from "./hours.ts";
import type { Clocks, TicketState } from "./ticket.ts";
import { isResolved } from "./ticket.ts";

// The rules of a ticket's deadlines. All lengths of time are business time.

/** What the policy's rules can match. */
export interface TicketTraits {
  intents: Intent[];
  /** A guest has none. */
  tier: string | undefined;
  priority: Priority;
}

/** In milliseconds. */
export interface Targets {
  firstResponse: number;
  nextResponse: number;
  resolution: number;
  /** Every hour counts, and not only the desk's. */
  isAroundTheClock?: boolean;
}

export interface ClockRules {
  hours: Hours;
  targetsFor(traits: TicketTraits): Targets;
}

/** The rules as they apply to one ticket at one moment. */
export interface Timing {
  now: Date;
  hours: Hours;
  targets: Targets;
}

export function timingOf({ hours, targetsFor }: ClockRules, traits: TicketTraits, now: Date): Timing {
  const targets = targetsFor(traits);
  return { now, targets, hours: targets.isAroundTheClock ? { zone: hours.zone, holidays: [] } : hours };
}

export interface RunningDeadline {
  deadline: Deadline;
  at: Date;
}

function responseTarget({ respondedAt }: Clocks, targets: Targets): number {
  return respondedAt ? targets.nextResponse : targets.firstResponse;
}

/** When this share of the time for a response is gone. */
export function responseTime(clocks: Clocks, { hours, targets }: Timing, share = 1): Date | null {
  const since = clocks.responseOwedSince;
  return since && addBusinessTime(hours, since, share * responseTarget(clocks, targets));
}

export function resolutionTime(clocks: Clocks, { hours, targets }: Timing, share = 1): Date | null {
  const since = clocks.clocksStartedAt;
  return since && addBusinessTime(hours, since, share * targets.resolution + clocks.restedMs);
}

export function startClocks(clocks: Clocks, owesResponse: boolean, now: Date): Clocks {
  return {
    ...clocks,
    clocksStartedAt: now,
    firstClocksStartedAt: clocks.firstClocksStartedAt ?? now,
    restingSince: null,
    restedMs: 0,
    responseOwedSince: owesResponse ? now : null,
    respondedAt: null,
  };
}

export function restClocks(clocks: Clocks, now: Date): Clocks {
  if (!clocks.clocksStartedAt) return clocks;
  return { ...clocks, restingSince: clocks.restingSince ?? now, responseOwedSince: null };
}

export function resumeClocks(clocks: Clocks, owesResponse: boolean, { now, hours }: Timing): Clocks {
  const { clocksStartedAt, restingSince, resolveBy, responseOwedSince } = clocks;
  if (!clocksStartedAt) return clocks;
  // A rest does not undo a deadline that was missed before it.
  const counts = restingSince !== null && resolveBy !== null && restingSince < resolveBy;
  return {
    ...clocks,
    restingSince: null,
    restedMs: clocks.restedMs + (counts ? businessTimeBetween(hours, restingSince, now) : 0),
    responseOwedSince: responseOwedSince ?? (owesResponse ? now : null),
  };
}

/** Asking for the leads never puts off a deadline. One that has already passed starts again, so that theirs can be met. */
export function escalateClocks(clocks: Clocks, timing: Timing): Clocks {
  const { now } = timing;
  if (!clocks.clocksStartedAt) return startClocks(clocks, true, now);
  const running = { ...resumeClocks(clocks, true, timing), respondedAt: null };
  const hasPassed = (deadline: Date | null): boolean => deadline !== null && deadline <= now;
  return {
    ...running,
    ...(hasPassed(responseTime(running, timing)) && { responseOwedSince: now }),
    ...(hasPassed(resolutionTime(running, timing)) && { clocksStartedAt: now, restedMs: 0 }),
  };
}

export function noteResponse(clocks: Clocks, isAnyoneWaiting: boolean, now: Date): Clocks {
  if (!clocks.clocksStartedAt) return clocks;
  const answered = { ...clocks, firstRespondedAt: clocks.firstRespondedAt ?? now };
  // Someone else on the ticket, or a later message, keeps the deadline as it is.
  if (isAnyoneWaiting) return answered;
  return { ...answered, respondedAt: clocks.respondedAt ?? now, responseOwedSince: null };
}

export function isSameTime(a: Date | null, b: Date | null): boolean {
  return a?.getTime() === b?.getTime();
}

/** A deadline is worked out again only when what it rests on has changed, so a new policy moves none by itself. */
export function setDeadlines(before: Clocks, after: Clocks, hasNewTargets: boolean, timing: Timing): Clocks {
  const keepsResponse = !hasNewTargets && isSameTime(before.responseOwedSince, after.responseOwedSince);
  const keepsResolution =
    !hasNewTargets &&
    isSameTime(before.clocksStartedAt, after.clocksStartedAt) &&
    before.restedMs === after.restedMs;
  const respondBy = keepsResponse ? after.respondBy : responseTime(after, timing);
  const isFirstSettled =
    after.firstRespondedAt !== null || (after.firstRespondBy !== null && after.firstRespondBy < timing.now);
  return {
    ...after,
    respondBy,
    resolveBy: keepsResolution ? after.resolveBy : resolutionTime(after, timing),
    firstRespondBy: isFirstSettled ? after.firstRespondBy : respondBy,
  };
}

export function responseDeadline(ticket: TicketState): RunningDeadline | null {
  const { respondBy, respondedAt } = ticket;
  if (!respondBy || isResolved(ticket)) return null;
  return { deadline: respondedAt ? "next_response" : "first_response", at: respondBy };
}

export function resolutionDeadline(ticket: TicketState): RunningDeadline | null {
  const { resolveBy, restingSince } = ticket;
  if (!resolveBy || restingSince || isResolved(ticket)) return null;
  return { deadline: "resolution", at: resolveBy };
}

/** What staff should do next, and by when. Null while the clocks rest. */
export function nextDeadline(ticket: TicketState): RunningDeadline | null {
  return responseDeadline(ticket) ?? resolutionDeadline(ticket);
}

export function isOverdue(ticket: TicketState): boolean {
  const now = new Date();
  return [responseDeadline(ticket), resolutionDeadline(ticket)].some(
    (running) => running !== null && running.at < now,
  );
}

/** For sorting: what is late or waits on us comes first, and then what is due soonest. */
export function byNeed(a: TicketState, b: TicketState): number {
  const canWait = (ticket: TicketState): number => (ticket.waitingOn === "us" || isOverdue(ticket) ? 0 : 1);
  const dueAt = (ticket: TicketState): number =>
    nextDeadline(ticket)?.at.getTime() ?? Number.MAX_SAFE_INTEGER;
  return canWait(a) - canWait(b) || dueAt(a) - dueAt(b);
}
