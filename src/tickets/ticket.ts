import type { Intent } from "../domain/intent.ts";
import type { Place } from "../domain/message.ts";
import type { Address, Person } from "../domain/people.ts";
import type { Priority, TicketStatus, WaitingOn } from "../domain/records.ts";
import type { HandoffReason } from "../domain/turn.ts";
import { WEB } from "../domain/web.ts";

export type Ownership = "unclaimed" | "claimed" | "handed_back";
export type Rating = "good" | "bad";

/** An assignee is any text. It is a person's address when they took the ticket themselves. */
export interface Owner {
  id: string;
  name: string;
}

export interface Escalation {
  id: string;
  reason: HandoffReason;
  /** The deadline that its first response had, once that has come. */
  respondBy: Date | null;
}

export interface Clocks {
  /** Null for a ticket with no card and no clock. */
  clocksStartedAt: Date | null;
  /** Set while the customer has the turn. */
  restingSince: Date | null;
  /** The business time of earlier rests. */
  restedMs: number;
  resolveBy: Date | null;
  /** Null, like `respondBy`, while nobody waits for a reply. */
  responseOwedSince: Date | null;
  respondBy: Date | null;
  /** The first reply since it was last escalated or reopened. */
  respondedAt: Date | null;
  // For reports. Nothing starts these afresh.
  firstClocksStartedAt: Date | null;
  firstRespondBy: Date | null;
  firstRespondedAt: Date | null;
}

/** A ticket as commands and subscribers see it. Tools return the smaller `Ticket`. */
export interface TicketState extends Clocks {
  id: number;
  customerId: number | null;
  issue: string;
  topic: string | null;
  intents: Intent[];
  status: TicketStatus;
  priority: Priority;
  owner: Owner | null;
  ownership: Ownership;
  handedBackAt: Date | null;
  /** Set while it is escalated. */
  escalation: Escalation | null;
  waitingOn: WaitingOn;
  snoozedUntil: Date | null;
  nudgedAt: Date | null;
  /** The last conversation in which it was raised. */
  conversationId: string | null;
  resolvedAt: Date | null;
  resolvedBy: Owner | null;
  /** It was resolved because the customer stopped answering. */
  isAbandoned: boolean;
  rating: Rating | null;
  tags: string[];
  /** The ticket that took its place, and its participants. */
  mergedInto: number | null;
  /** Staff closed it as no request at all. */
  isDismissed: boolean;
  /** A contact raised it in private, so the rest of their account is not shown it. */
  isPrivate: boolean;
  /** It was made of a message that nobody answered. */
  wasUnanswered: boolean;
  /** Its deadlines run outside business hours too. */
  isAroundTheClock: boolean;
  /** It belongs to the demo's day. */
  isSample: boolean;
  participants: Participant[];
}

/** One person in one conversation. */
export interface Participant {
  id: string;
  person: Person;
  conversationId: string;
  place: Place | null;
  /** The key of those who could read the place when they last wrote there, if that is known. */
  audience: string | null;
  /** True in one of a person's conversations. */
  getsReplies: boolean;
  /** For a web chat's guest who has signed in: their address there, which gets the replies. */
  carriedTo: Address | null;
  /** That of their conversation. Null for English. */
  language: string | null;
  /** They have written since the last reply that reached them. */
  awaitsReply: boolean;
  /** Of the last reply, until it arrives. */
  delivery: "sending" | "failed" | null;
  wasAskedToRate: boolean;
  hasRated: boolean;
}

export function titleOf({ id }: Pick<TicketState, "id">): string {
  return `Ticket #${id}`;
}

export function isResolved({ status }: TicketState): boolean {
  return status === "resolved";
}

/** It has a card and clocks. */
export function isTracked({ clocksStartedAt }: TicketState): boolean {
  return clocksStartedAt !== null;
}

/** No chat platform or webhook hears of a sample, unless someone has joined it from outside the web chat. */
export function staysInConsole({ isSample, participants }: TicketState): boolean {
  return isSample && participants.every(({ place }) => place?.platform === WEB);
}

/** Its participants are talking to a person, so their words go to the ticket and the bot stays silent. */
export function isWithStaff(ticket: TicketState): boolean {
  if (isResolved(ticket) || ticket.ownership === "handed_back") return false;
  return ticket.ownership === "claimed" || ticket.waitingOn === "customer";
}

export function mayHandBack(ticket: TicketState): boolean {
  return ticket.escalation !== null || isWithStaff(ticket);
}

/** The same for a guest and for the customer as whom they have signed in. */
export function askerOf({ person, carriedTo }: Participant): Address {
  return carriedTo ?? person.id;
}

/** An asker may close a ticket that is theirs alone. One that staff are discussing with them is for staff to close. */
export function mayWithdraw(ticket: TicketState, asker: Person): boolean {
  const isAskers = ticket.participants.every((one) => askerOf(one) === asker.id);
  const isOfAccount =
    ticket.participants.length > 0 || (asker.customerId !== null && asker.customerId === ticket.customerId);
  return isAskers && isOfAccount && !isWithStaff(ticket);
}

export function conversationsOf({ participants }: TicketState): string[] {
  return [...new Set(participants.map(({ conversationId }) => conversationId))];
}

export function takesPart({ participants }: TicketState, someone: Pick<Person, "id"> | null): boolean {
  return participants.some(({ person }) => person.id === someone?.id);
}

/** It was made of words that the bot did not answer, and nobody has treated it as a request yet. */
export function mayBeNoRequest({ wasUnanswered, escalation, firstRespondedAt }: TicketState): boolean {
  return (wasUnanswered || escalation?.reason === "unanswered") && firstRespondedAt === null;
}
