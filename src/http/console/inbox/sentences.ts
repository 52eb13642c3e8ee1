import { REASONS } from "../../../desk/cards/render.ts";
import type { Origin } from "../../../tickets/actor.ts";
import type { ChangeOf, TicketChange } from "../../../tickets/events.ts";
import { DEADLINE_NAMES, WAITING_ON_NAMES } from "../../../tickets/history.ts";
import type { StoredEvent } from "../../../tickets/story/events.ts";
import type { Mention, Names } from "../names.ts";

// A ticket's events as short sentences, for staff.

const LIST = new Intl.ListFormat("en-GB");

const OWN_ORIGINS: Origin[] = ["command", "timer", "outbox", "tracker"];

const IMPORTED_FIELDS: Record<string, string> = {
  issue: "request",
  customer_id: "account",
  requester: "asker",
  external_id: "outside number",
  created_at: "opening time",
  resolved_at: "resolving time",
  is_private: "privacy",
};

function codeInWords(code: string): string {
  return code.replaceAll("_", " ");
}

/** The texts in which an event may name people, and the account that it names. */
export function peopleIn({ author, change, kind, text }: StoredEvent): Mention[] {
  const owner = change && "owner" in change ? change.owner.name : null;
  const account = change?.type === "linked" ? change.customerId : null;
  return [author, owner, account, !change && kind === "changed" ? text : null];
}

function actorOf({ author, origin }: Pick<StoredEvent, "author" | "origin">, names: Names): string {
  if (author) return names.of(author);
  if (origin === "import") return "An import";
  return origin && OWN_ORIGINS.includes(origin) ? "Deskhand" : "Someone";
}

function tagged(who: string, { added, removed }: ChangeOf<"tagged">): string {
  const named = (tags: string[]): string => `the tag${tags.length > 1 ? "s" : ""} ${LIST.format(tags)}`;
  const parts = [
    added.length > 0 && `added ${named(added)}`,
    removed.length > 0 && `removed ${named(removed)}`,
  ];
  return `${who} ${parts.filter(Boolean).join(" and ")}`;
}

function resolved(who: string, { mergedInto, isDismissed, isAbandoned }: ChangeOf<"resolved">): string {
  if (mergedInto) return `${who} merged the ticket into #${mergedInto}`;
  if (isDismissed) return `${who} dismissed the ticket as not a request`;
  return isAbandoned ? "The ticket was closed, since no answer came" : `${who} resolved the ticket`;
}

function escalated(who: string, { origin, turnId }: StoredEvent, change: ChangeOf<"escalated">): string {
  const { reason } = change.escalation;
  // In a turn the event's author is the asker, but it is the bot that calls the leads.
  const subject = turnId || origin === "timer" ? "The bot" : who;
  return `${subject} escalated the ticket${reason === "judgement" ? "" : `: ${REASONS[reason]}`}`;
}

function assigned(who: string, event: StoredEvent, change: ChangeOf<"assigned">, names: Names): string {
  const owner = names.ofOwner(change.owner);
  if (change.isAutomatic) return `The ticket was assigned to ${owner}`;
  return change.owner.id === event.author
    ? `${who} assigned the ticket to themselves`
    : `${who} assigned the ticket to ${owner}`;
}

/** The bot did it, for what an asker wrote. The event has the asker as its author, or nobody. */
function isBotsDoing({ isByAsker, author, turnId }: StoredEvent): boolean {
  return (isByAsker || author === null) && turnId !== null;
}

function waiting(who: string, event: StoredEvent, change: ChangeOf<"waiting_on_set">): string {
  if (change.snoozedUntil) return `${who} snoozed the ticket`;
  const state = WAITING_ON_NAMES[change.waitingOn];
  return isBotsDoing(event) ? `The ticket is now ${state}` : `${who} marked the ticket as ${state}`;
}

function changeInWords(event: StoredEvent, change: TicketChange, names: Names): string {
  const who = actorOf(event, names);
  switch (change.type) {
    case "opened":
      return event.origin === "chat" || event.turnId
        ? `Ticket #${event.ticketId} was opened`
        : `${who} opened the ticket`;
    case "asker_wrote":
    case "continued":
      return `${who} wrote a message`;
    case "commented":
      return `${who} added a note`;
    case "replied":
      return `${who} replied`;
    case "reply_failed":
      return `A ${change.what} was not delivered`;
    case "escalation_requested":
    case "escalated_again":
      return `${who} asked for the leads`;
    case "escalated":
      return escalated(who, event, change);
    case "claimed":
      return `${names.ofOwner(change.owner)} claimed the ticket to answer it`;
    case "assigned":
      return assigned(who, event, change, names);
    case "unassigned":
      return `${who} unassigned the ticket`;
    case "handed_back":
      return `${who} handed the ticket back to the bot`;
    case "tagged":
      return tagged(who, change);
    case "absorbed":
      return `${who} merged #${change.ticketId} into this ticket`;
    case "priority_set":
      return isBotsDoing(event)
        ? `The priority was set to ${change.priority}`
        : `${who} set the priority to ${change.priority}`;
    case "status_set":
      return `${who} marked the ticket as ${codeInWords(change.status)}`;
    case "waiting_on_set":
      return waiting(who, event, change);
    case "deadline_missed":
      return `The ${DEADLINE_NAMES[change.deadline]} deadline was missed`;
    case "resolved":
      return resolved(who, change);
    case "reopened":
      return `${who} reopened the ticket`;
    case "rated":
      return `${who} rated the help as ${change.rating}`;
    case "imported":
      return `An import changed the ${LIST.format(change.fields.map((field) => IMPORTED_FIELDS[field] ?? codeInWords(field)))}`;
    case "linked":
      return `${who} linked the ticket to ${names.ofAccount(change.customerId)}`;
    case "incident_linked":
      return isBotsDoing(event)
        ? `The ticket was linked to incident ${change.incidentId}`
        : `${who} linked the ticket to incident ${change.incidentId}`;
    case "incident_unlinked":
      return isBotsDoing(event)
        ? `The ticket was unlinked from incident ${change.incidentId}`
        : `${who} unlinked the ticket from incident ${change.incidentId}`;
    case "incident_update_sent":
      return `${who} sent an update on the incident`;
    case "issue_requested":
      return `${who} sent the ticket to engineering`;
    case "issue_filed":
      return `The issue was filed as ${change.key}`;
    case "issue_linked":
      return `${who} linked the ticket to ${change.key}`;
    case "issue_unlinked":
      return change.key
        ? `${who} unlinked the ticket from ${change.key}`
        : `${who} stopped the filing of its issue`;
    case "issue_failed":
      // It ends with the tracker's reason, which is a sentence.
      return event.text.replace(/\.$/, "");
    case "issue_commented":
      return "A comment came from the issue tracker";
    case "issue_ended":
      return change.how === "gone" ? `${change.key} was deleted, or may no longer be read` : event.text;
    default:
      return event.text;
  }
}

/** The first release stored only a line of text. */
function lineInWords(event: StoredEvent, names: Names): string {
  const who = actorOf(event, names);
  if (event.kind === "opened") return `Ticket #${event.ticketId} was opened`;
  if (event.kind !== "changed") return `${who} wrote on the ticket`;
  const line = names.inPlaceOfAddresses(event.text).replace("in_progress", "in progress");
  const [, field, value] = /^Set (status|priority|assignee) to (.+)$/.exec(line) ?? [];
  if (field) return `${who} set the ${field} to ${value}`;
  return line === "Reopened" ? `${who} reopened the ticket` : line;
}

/** It has no full stop, and no time. */
export function sentenceFor(event: StoredEvent, names: Names): string {
  return event.change ? changeInWords(event, event.change, names) : lineInWords(event, names);
}
