import { type Act, findAct, isNewMatter, type Understanding } from "../../domain/acts.ts";
import { isSenderOfForm } from "../../domain/forms.ts";
import type { Person } from "../../domain/people.ts";
import { isStaff } from "../../domain/people.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { isTracked, isWithStaff, takesPart } from "../../tickets/ticket.ts";

// How a message stands to the open tickets of its conversation, and so which of them hear it.

export interface TicketsHere {
  open: TicketState[];
  /** Those beside which the message is no new problem. */
  relevant: TicketState[];
  /** Those of them that it shows itself to be about. */
  meant: TicketState[];
  /** It is written under a form, and is for that form's ticket. */
  isUnderForm: boolean;
}

export interface Hearer {
  ticket: TicketState;
  expectsAnswer: boolean;
  /** Its owner is told that the asker is waiting. */
  isChase?: boolean;
}

/** Nothing says who sent a form, so whoever writes in its thread may be its sender. They are heard, and gain no rights. */
function formsToHear(open: TicketState[], writer: Person): TicketState[] {
  if (isStaff(writer) || open.some((ticket) => takesPart(ticket, writer))) return [];
  return open.filter(({ participants }) =>
    participants.some(({ person, place }) => isSenderOfForm(person.id) && place?.kind === "channel"),
  );
}

export function relateToTickets(open: TicketState[], acts: Act[], writer: Person): TicketsHere {
  const meant = open.filter(({ id }) =>
    acts.some(({ ticketId, confidence }) => ticketId === id && confidence > 0),
  );
  const isNew = acts.some((act) => isNewMatter(act) && act.confidence > 0);
  const isOwnRequest = findAct(acts, "want_person") || (isNew && !findAct(acts, "report", "not_solved"));
  const forms = isOwnRequest ? [] : formsToHear(open, writer);
  if (forms.length > 0) return { open, relevant: forms, meant: forms, isUnderForm: true };
  // Replies to another's ticket would not be for them. If the problem is the same, opening theirs joins the two.
  const needsTicket = !isStaff(writer) && findAct(acts, "not_solved", "want_person") !== undefined;
  const relevant = isNew ? meant : open.filter((ticket) => !needsTicket || takesPart(ticket, writer));
  return { open, relevant, meant, isUnderForm: false };
}

/** What staff write reaches a card only if they raised its ticket and a colleague has it. Their look-ups never do. */
function hearersOfStaff({ relevant, meant }: TicketsHere, writer: Person, mayBeDetail: boolean): Hearer[] {
  const isTheirs = (ticket: TicketState): boolean =>
    ticket.owner?.id !== writer.id && takesPart(ticket, writer);
  return (mayBeDetail ? relevant : meant)
    .filter((ticket) => isWithStaff(ticket) && isTheirs(ticket))
    .map((ticket) => ({ ticket, expectsAnswer: true }));
}

/** A ticket that a program opened or an upgrade brought stays off the desk, unless someone has worked on it. */
function isListening(ticket: TicketState): boolean {
  return isTracked(ticket) || isWithStaff(ticket) || ticket.ownership === "handed_back";
}

function asksNothing({ type, topic }: Act): boolean {
  return (type === "chatter" && topic !== "about_bot") || topic === "solved" || topic === "settled";
}

/** `isAnswered` when the bot has dealt with the message itself. */
export function hearersOf(
  here: TicketsHere,
  { caller, place, content }: TurnMessage,
  { acts, kind, isSure }: Understanding,
  isAnswered: boolean,
): Hearer[] {
  if (content.press) return [];
  // A thread has one subject. In a direct chat, what the bot has understood as something else is left off the ticket.
  const mayBeDetail = place.kind === "channel" || !isSure || content.files !== undefined;
  if (isStaff(caller.person)) return hearersOfStaff(here, caller.person, mayBeDetail);
  const relevant = here.relevant.filter(isListening);
  const meant = here.meant.filter((ticket) => relevant.includes(ticket));
  const asks = !isSure || content.files !== undefined || !acts.every(asksNothing);
  const hear = (tickets: (TicketState | undefined)[], expectsAnswer: boolean, isChase = false): Hearer[] =>
    [...new Set(tickets)].flatMap((ticket) => (ticket ? { ticket, expectsAnswer, isChase } : []));

  const withStaff = relevant.filter(isWithStaff);
  if (withStaff.length > 0) {
    // A "hello?" to a person who has gone quiet is a chase.
    const isChase = kind === "lead_in" || findAct(acts, "chase") !== undefined;
    const isServed = isAnswered && acts.every(({ type }) => type === "look_up" || type === "procedure");
    return hear(
      meant.some(isWithStaff) ? meant : [...withStaff, ...meant],
      (asks && !isServed) || isChase,
      isChase,
    );
  }
  if (meant.length > 0) return hear(meant, asks && !(isAnswered && findAct(acts, "ask_ticket")));
  const expectsAnswer = asks && !isAnswered;
  const escalated = relevant.findLast(({ escalation }) => escalation !== null);
  if (escalated) return hear([escalated], expectsAnswer);
  const latest = relevant.at(-1);
  const isWorthHearing = asks && kind !== "answer" && (mayBeDetail || latest?.ownership === "handed_back");
  return isWorthHearing ? hear([latest], expectsAnswer) : [];
}
