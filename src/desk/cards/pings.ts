import { TERMINAL } from "../../domain/adapter.ts";
import type { Address } from "../../domain/people.ts";
import type { ConditionalLine, Post } from "../../domain/post.ts";
import { isHigher } from "../../domain/records.ts";
import type { Reply } from "../../domain/reply.ts";
import { say } from "../../domain/reply.ts";
import { failureInWords } from "../../domain/send-failures.ts";
import { truncate } from "../../domain/text.ts";
import { actorName } from "../../tickets/actor.ts";
import type { ChangeOf, Deadline, TicketEvent, TicketUpdate } from "../../tickets/events.ts";
import { findEvent } from "../../tickets/events.ts";
import { DEADLINE_NAMES, endingInWords } from "../../tickets/history.ts";
import type { Hours } from "../../tickets/hours.ts";
import { formatTime } from "../../tickets/hours.ts";
import { recipientFor } from "../../tickets/recipients.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { isResolved, titleOf } from "../../tickets/ticket.ts";
import type { Ping } from "./board.ts";
import { draftButtons } from "./render.ts";
import type { Card } from "./store.ts";

// Who is told of each event under a ticket's card, and in what words. An ordinary ticket calls on nobody but its owner.

const QUOTED_REPLY_LENGTH = 1500;

export interface PingRules {
  hours: Hours;
  /** All the leads, in the order in which a missed deadline goes from one to the next. */
  leads: Address[];
  reachable(people: (Address | undefined)[]): Address[];
}

function quoted(words: string): Reply {
  return words ? [say(`“${words}”`)] : [];
}

function askerWrote({ actor, before, ticket }: TicketUpdate, event: ChangeOf<"asker_wrote">): Ping {
  // Once is enough until they have answered, unless they have left the chat to the bot.
  const isNews = before.respondBy === null || before.waitingOn !== "us" || before.ownership !== "claimed";
  const tellsOwner = event.expectsAnswer && (isNews || event.isChase) && !isResolved(before);
  return {
    people: tellsOwner ? [ticket.owner?.id] : [],
    text: `${actorName(actor)} ${event.isChase ? "is waiting for news" : "wrote"}:`,
    direct: `${titleOf(ticket)} has a new message for you.`,
    isAwaited: ticket.ownership === "claimed",
    more: quoted(event.words),
  };
}

/** Whoever has it is warned: the owner, or else the first lead. A breach goes to the lead after them. */
function deadlineChain({ owner }: TicketState, card: Card, isMissed: boolean, rules: PingRules): Address[] {
  const chain = [...new Set([...card.leads, ...rules.leads])];
  const [responsible = chain[0]] = rules.reachable([owner?.id]);
  if (responsible === undefined) return [];
  const next = chain[chain.indexOf(responsible) + 1] ?? chain.find((lead) => lead !== responsible);
  return [isMissed && next ? next : responsible];
}

function deadlinePing(
  ticket: TicketState,
  card: Card,
  deadline: Deadline,
  isMissed: boolean,
  rules: PingRules,
): Ping | null {
  const people = ticket.escalation
    ? deadlineChain(ticket, card, isMissed, rules)
    : rules.reachable([ticket.owner?.id]);
  const at = deadline === "resolution" ? ticket.resolveBy : ticket.respondBy;
  // With no owner, an ordinary ticket's lateness shows on its card and in the digest.
  if (!at || (people.length === 0 && !ticket.escalation)) return null;
  const what = DEADLINE_NAMES[deadline];
  const state = isMissed ? `has missed its ${what} deadline of` : `is close to its ${what} deadline:`;
  return { people, text: `${titleOf(ticket)} ${state} ${formatTime(rules.hours, at)}.` };
}

function escalatedAgain(update: TicketUpdate, card: Card, event: ChangeOf<"escalated_again">): Ping | null {
  const { actor, before, ticket } = update;
  const isMoreUrgent = isHigher(ticket.priority, before.priority);
  const calls = event.reason === "asked" || event.reason === "failure" || isMoreUrgent;
  if (!calls && !event.words) return null;
  const responsible = ticket.ownership === "claimed" ? [ticket.owner?.id] : card.leads;
  const what = isMoreUrgent ? "has become urgent" : "was escalated again";
  return {
    people: calls ? responsible : [],
    callsLeads: isMoreUrgent,
    text:
      event.reason === "asked"
        ? `${actorName(actor)} asks for a person on ticket #${ticket.id}.`
        : `${titleOf(ticket)} ${what}, by ${actorName(actor)}.`,
    more: quoted(event.words),
  };
}

/** Someone must hear of it: the owner, or else whoever resolved the ticket or linked the issue, or else the leads. */
function issueEnded(
  { before, ticket }: TicketUpdate,
  card: Card,
  event: ChangeOf<"issue_ended">,
  rules: PingRules,
): Ping {
  const [responsible] = rules.reachable([
    ticket.owner?.id,
    before.resolvedBy?.id,
    event.linkedBy ?? undefined,
  ]);
  const others = event.unfinished.length > 0 ? ` Still open: ${event.unfinished.join(", ")}.` : "";
  const state = isResolved(before) ? "is open again" : "is back with you";
  const text = `${endingInWords(event)}, so ticket #${ticket.id} ${state}. I've sent the customer nothing.${others}`;
  const hasDraft = event.words !== "";
  return {
    people: responsible ? [responsible] : [...card.leads, ...rules.leads],
    text,
    more: hasDraft ? [say(`A draft: “${event.words}”`), ...draftButtons(ticket, event.words)] : [],
  };
}

/** Null when the card's own update says enough. */
export function pingFor(update: TicketUpdate, event: TicketEvent, card: Card, rules: PingRules): Ping | null {
  const { actor, before, ticket } = update;
  const title = titleOf(ticket);
  const others = (people: (Address | undefined)[]): (Address | undefined)[] =>
    people.filter((person) => person !== actor.person?.id);
  switch (event.type) {
    case "asker_wrote":
      return askerWrote(update, event);
    case "commented": {
      const what = event.isInternal ? "a note" : "a comment that was sent to nobody";
      return { people: [], text: `${actorName(actor)} added ${what}:`, more: quoted(event.words) };
    }
    case "escalated":
      return {
        people: [...card.leads, ...others([ticket.owner?.id])],
        text: `${title} needs a person.`,
        callsLeads: true,
        more: quoted(event.words),
      };
    case "escalated_again":
      return escalatedAgain(update, card, event);
    case "assigned": {
      const people = rules.reachable(others([event.owner.id]));
      return people.length > 0 && !isResolved(ticket)
        ? { people, text: `${title} was assigned to you.` }
        : null;
    }
    case "absorbed":
      return {
        people: [],
        text: `${actorName(actor)} merged ticket #${event.ticketId} into this one:`,
        more: quoted(event.words),
      };
    case "reply_failed": {
      const text = `A ${event.what} on ticket #${ticket.id} was not delivered (${failureInWords(event.words)}), so they have not seen it.`;
      return { people: [event.writer ?? undefined], text };
    }
    case "deadline_near":
    case "deadline_missed":
      return deadlinePing(ticket, card, event.deadline, event.type === "deadline_missed", rules);
    case "snooze_ended":
      return { people: [ticket.owner?.id], text: `${title} is no longer snoozed.` };
    case "issue_filed": {
      const { key, url, filer } = event;
      const text = `I've filed ${key} for ticket #${ticket.id}.`;
      return { people: [filer ?? undefined], text, more: [{ type: "link", label: `Open ${key}`, url }] };
    }
    case "issue_commented":
      return { people: [], text: event.words };
    case "issue_failed":
      return {
        people: [event.filer ?? ticket.owner?.id],
        text: `I couldn't file the issue for ticket #${ticket.id}. ${event.words}`,
      };
    case "issue_changed": {
      const text = `${event.key} is open again (${event.stateName}). Check what ticket #${ticket.id} was told of it.`;
      return event.isOpenAgain ? { people: [ticket.owner?.id ?? event.linkedBy ?? undefined], text } : null;
    }
    case "issue_ended":
      return issueEnded(update, card, event, rules);
    case "reopened": {
      if (findEvent(update, "issue_ended")) return null;
      const responsible = others([ticket.owner?.id ?? before.resolvedBy?.id]);
      const people = [...responsible, ...(event.escalation ? card.leads : [])];
      return {
        people,
        text: `${title} was reopened by ${actorName(actor)}.`,
        callsLeads: event.escalation !== null,
      };
    }
    default:
      return null;
  }
}

/** For a ticket whose deadlines run while the desk is closed. Null when the update gives nobody more to do. */
export function onCallPing(update: TicketUpdate, card: Card, onCall: Address | null): Ping | null {
  const { before, ticket } = update;
  const isMissed = findEvent(update, "deadline_missed") !== undefined;
  const isNewlyOwed =
    ticket.respondBy !== null &&
    (before.respondBy === null || !before.isAroundTheClock || isResolved(before));
  const isPressing = isMissed || findEvent(update, "deadline_near") || findEvent(update, "escalated");
  if (isResolved(ticket) || !(isNewlyOwed || isPressing)) return null;
  const people = onCall && !isMissed ? [onCall] : [onCall ?? undefined, ...card.leads];
  const what = isMissed ? "has missed a deadline, and needs an answer" : "needs an answer";
  const text = `${titleOf(ticket)} ${what} before the desk opens${onCall && !isMissed ? ", and you are on call" : ""}.`;
  return {
    people,
    text,
    direct: `${text} Say “show ticket ${ticket.id}” to read it.`,
    callsLeads: true,
    isAlsoDirect: true,
  };
}

/** What staff see of a reply that went through the desk. Each line waits to learn whether its post arrived. */
export function replyNote(
  { actor, ticket }: TicketUpdate,
  event: ChangeOf<"replied">,
): Pick<Post, "body" | "conditionalLines"> {
  return {
    body: [say(`${actorName(actor)} replied: “${truncate(event.words, QUOTED_REPLY_LENGTH)}”`)],
    conditionalLines: deliveryLines(ticket, event),
  };
}

export function deliveryLines(
  ticket: TicketState,
  { participantIds, postIds }: ChangeOf<"replied">,
): ConditionalLine[] {
  return postIds.flatMap((postId, index) => {
    const recipient = recipientFor(ticket, participantIds[index] ?? "");
    // A terminal shows a reply only when its user next writes.
    if (!recipient || recipient.place.platform === TERMINAL) return [];
    const { name } = recipient;
    return { postId, ifSent: `Sent to ${name}.`, otherwise: `It has not reached ${name}.` };
  });
}
