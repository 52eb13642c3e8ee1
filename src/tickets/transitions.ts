import type { WaitingOn } from "../domain/records.ts";
import type { Timing } from "./clocks.ts";
import {
  escalateClocks,
  noteResponse,
  restClocks,
  resumeClocks,
  setDeadlines,
  startClocks,
} from "./clocks.ts";
import type { ChangeOf, TicketChange } from "./events.ts";
import type { TicketState } from "./ticket.ts";
import { isResolved, isTracked } from "./ticket.ts";

// What each change does to a ticket. Commands decide whether it may happen.

function isAnyoneWaiting({ participants }: TicketState): boolean {
  return participants.some(({ getsReplies, awaitsReply }) => getsReplies && awaitsReply);
}

function withWaitingOn(ticket: TicketState, waitingOn: WaitingOn, timing: Timing): TicketState {
  const owesResponse = isAnyoneWaiting(ticket) || (ticket.escalation !== null && !ticket.respondedAt);
  const clocks =
    waitingOn === "customer" ? restClocks(ticket, timing.now) : resumeClocks(ticket, owesResponse, timing);
  return { ...ticket, ...clocks, waitingOn, snoozedUntil: null, nudgedAt: null };
}

function afterTracking(ticket: TicketState, { now }: Timing): TicketState {
  const started = startClocks(ticket, isAnyoneWaiting(ticket), now);
  return { ...ticket, ...(ticket.waitingOn === "customer" ? restClocks(started, now) : started) };
}

function afterMessage(ticket: TicketState, change: ChangeOf<"asker_wrote">, timing: Timing): TicketState {
  const named = { ...ticket, topic: change.topic ?? ticket.topic };
  const isOurTurnNow = change.expectsAnswer || (ticket.waitingOn === "customer" && !change.isBystander);
  return isOurTurnNow && !isResolved(ticket) ? withWaitingOn(named, "us", timing) : named;
}

/** A reply does not end a snooze, or a wait for someone else. */
function afterDelivery(ticket: TicketState, timing: Timing): TicketState {
  const isStillOwed = isAnyoneWaiting(ticket);
  const answered = { ...ticket, ...noteResponse(ticket, isStillOwed, timing.now) };
  const isOver = isResolved(ticket) || ticket.ownership === "handed_back";
  const keepsTurn = ticket.waitingOn === "snoozed" || ticket.waitingOn === "third_party";
  return isStillOwed || isOver || keepsTurn ? answered : withWaitingOn(answered, "customer", timing);
}

function afterEscalation(ticket: TicketState, change: ChangeOf<"escalated">, timing: Timing): TicketState {
  return {
    ...ticket,
    ...escalateClocks(ticket, timing),
    escalation: change.escalation,
    ownership: ticket.ownership === "claimed" ? "claimed" : "unclaimed",
    waitingOn: "us",
    snoozedUntil: null,
    nudgedAt: null,
  };
}

function afterResolve(ticket: TicketState, change: ChangeOf<"resolved">, timing: Timing): TicketState {
  return {
    ...ticket,
    ...resumeClocks(ticket, false, timing),
    status: "resolved",
    resolvedAt: timing.now,
    resolvedBy: change.by,
    isAbandoned: change.isAbandoned,
    isDismissed: change.isDismissed ?? false,
    mergedInto: change.mergedInto ?? null,
    ownership: "unclaimed",
    escalation: null,
    waitingOn: "us",
    snoozedUntil: null,
    nudgedAt: null,
  };
}

function afterReopening(
  ticket: TicketState,
  { escalation, keepsClaim }: ChangeOf<"reopened">,
  { now }: Timing,
): TicketState {
  const owesResponse = escalation !== null || isAnyoneWaiting(ticket);
  return {
    ...ticket,
    ...(isTracked(ticket) && startClocks(ticket, owesResponse, now)),
    status: keepsClaim ? "in_progress" : "open",
    ownership: keepsClaim ? "claimed" : ticket.ownership,
    resolvedAt: null,
    resolvedBy: null,
    isAbandoned: false,
    isDismissed: false,
    escalation,
  };
}

/** Whoever has waited longest on either ticket sets the deadline. */
function afterAbsorbing(
  ticket: TicketState,
  { owedSince }: ChangeOf<"absorbed">,
  timing: Timing,
): TicketState {
  if (!owedSince) return ticket;
  const ours = withWaitingOn(ticket, "us", timing);
  const isEarlier = !ours.responseOwedSince || owedSince < ours.responseOwedSince;
  return isEarlier ? { ...ours, responseOwedSince: owedSince } : ours;
}

function applyChange(ticket: TicketState, change: TicketChange, timing: Timing): TicketState {
  switch (change.type) {
    case "tracked":
      return afterTracking(ticket, timing);
    case "asker_wrote":
      return afterMessage(ticket, change, timing);
    case "reply_delivered":
      return afterDelivery(ticket, timing);
    case "escalated":
      return afterEscalation(ticket, change, timing);
    case "escalated_again":
    case "snooze_ended":
    case "issue_ended":
      return withWaitingOn(ticket, "us", timing);
    case "claimed":
      return { ...ticket, owner: change.owner, ownership: "claimed", status: "in_progress" };
    case "assigned":
      return { ...ticket, owner: change.owner };
    case "unassigned":
      return { ...ticket, owner: null, ownership: "unclaimed", status: "open" };
    case "tagged": {
      const kept = ticket.tags.filter((tag) => !change.removed.includes(tag));
      return { ...ticket, tags: [...kept, ...change.added] };
    }
    case "absorbed":
      return afterAbsorbing(ticket, change, timing);
    case "handed_back": {
      const back = { owner: change.owner, handedBackAt: timing.now, escalation: null };
      const ours = withWaitingOn({ ...ticket, ...back }, "us", timing);
      return { ...ours, ownership: "handed_back", status: "open" };
    }
    case "priority_set":
      return { ...ticket, priority: change.priority };
    case "status_set": {
      const givesUpClaim = change.status === "open" && ticket.ownership === "claimed";
      return { ...ticket, status: change.status, ownership: givesUpClaim ? "unclaimed" : ticket.ownership };
    }
    case "waiting_on_set":
      return { ...withWaitingOn(ticket, change.waitingOn, timing), snoozedUntil: change.snoozedUntil };
    case "nudged":
      return { ...ticket, nudgedAt: timing.now };
    case "resolved":
      return afterResolve(ticket, change, timing);
    case "reopened":
      return afterReopening(ticket, change, timing);
    case "rated":
      return { ...ticket, rating: change.rating };
    case "linked":
      return { ...ticket, customerId: change.customerId };
    default:
      return ticket;
  }
}

/** `timingFor` gives the rules for a ticket as it then stands, since a change can alter which of them apply. */
export function applyChanges(
  before: TicketState,
  changes: TicketChange[],
  timingFor: (ticket: TicketState) => Timing,
): TicketState {
  let ticket = before;
  for (const change of changes) {
    if (change.type === "escalated")
      ticket = { ...ticket, intents: [...new Set([...ticket.intents, ...change.intents])] };
    ticket = applyChange(ticket, change, timingFor(ticket));
  }
  const hasNewTargets =
    ticket.priority !== before.priority ||
    ticket.customerId !== before.customerId ||
    changes.some(
      (change) =>
        change.type === "escalated" || (change.type === "imported" && change.fields.includes("customer_id")),
    );
  const timing = timingFor(ticket);
  return {
    ...ticket,
    ...setDeadlines(before, ticket, hasNewTargets && !isResolved(ticket), timing),
    isAroundTheClock: timing.targets.isAroundTheClock ?? false,
  };
}
