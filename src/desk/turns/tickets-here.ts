import type { Content } from "../../domain/message.ts";
import type { Person } from "../../domain/people.ts";
import { isStaff } from "../../domain/people.ts";
import type { MessageKind, QuickReading, TurnMessage } from "../../domain/turn.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { recentWords } from "../../tickets/history.ts";
import type { ClassifiedText } from "../../tickets/matching.ts";
import { isAbout, isNewProblem, isProblem } from "../../tickets/matching.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { isTracked, isWithStaff, takesPart } from "../../tickets/ticket.ts";

// How a message stands to the open tickets of its conversation, and so which of them hear it.

const NO_REQUEST: MessageKind[] = ["lead_in", "thanks", "chatter"];

export interface TicketsHere {
  open: TicketState[];
  /** Those beside which the message is no new problem. */
  relevant: TicketState[];
  /** Those of them that it shows itself to be about. */
  meant: TicketState[];
}

export interface Hearer {
  ticket: TicketState;
  expectsAnswer: boolean;
}

export function classifiedText({ text }: Content, { topic, isUrgent }: QuickReading): ClassifiedText {
  return { issue: text, topic, isUrgent };
}

export async function relateToTickets(
  sql: Sql,
  open: TicketState[],
  remark: ClassifiedText,
  writer: Person,
): Promise<TicketsHere> {
  const needsTicket = !isStaff(writer) && (isProblem(remark) || remark.topic === "human.request");
  const here: TicketsHere = { open, relevant: [], meant: [] };
  for (const ticket of open) {
    // Replies to another's ticket would not be for them. If the problem is the same, opening theirs joins the two.
    if (needsTicket && !takesPart(ticket, writer)) continue;
    const known = { ...ticket, recentWords: isProblem(remark) ? await recentWords(sql, ticket.id) : "" };
    if (isNewProblem(remark, known)) continue;
    here.relevant.push(ticket);
    if (isAbout(remark, known)) here.meant.push(ticket);
  }
  return here;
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

/** `isAnswered` when the bot has dealt with the message itself. */
export function hearersOf(
  here: TicketsHere,
  { caller, place, content }: TurnMessage,
  { kind, topic }: QuickReading,
  isAnswered: boolean,
): Hearer[] {
  if (content.press) return [];
  // A thread has one subject. In a direct chat, what the bot has understood as something else is left off the ticket.
  const mayBeDetail = place.kind === "channel" || topic === null || content.files !== undefined;
  if (isStaff(caller.person)) return hearersOfStaff(here, caller.person, mayBeDetail);
  const relevant = here.relevant.filter(isListening);
  const meant = here.meant.filter((ticket) => relevant.includes(ticket));
  // "Great, thanks" is of the kind "answer", since it could be a yes.
  const asks = !NO_REQUEST.includes(kind) && topic !== "small_talk.thanks";
  const hear = (tickets: (TicketState | undefined)[], expectsAnswer: boolean): Hearer[] =>
    [...new Set(tickets)].flatMap((ticket) => (ticket ? { ticket, expectsAnswer } : []));

  const withStaff = relevant.filter(isWithStaff);
  if (withStaff.length > 0) {
    // A "hello?" to a person who has gone quiet is a chase.
    const expectsAnswer = asks || kind === "lead_in";
    return hear(meant.some(isWithStaff) ? meant : [...withStaff, ...meant], expectsAnswer);
  }
  if (meant.length > 0) return hear(meant, asks);
  const expectsAnswer = asks && !isAnswered;
  const escalated = relevant.findLast(({ escalation }) => escalation !== null);
  if (escalated) return hear([escalated], expectsAnswer);
  const latest = relevant.at(-1);
  const isWorthHearing = asks && kind !== "answer" && (mayBeDetail || latest?.ownership === "handed_back");
  return isWorthHearing ? hear([latest], expectsAnswer) : [];
}
