import type { Act, TicketInHand } from "../../../src/domain/acts.ts";
import { shareOfWords } from "../../../src/domain/problems.ts";
import type { Ticket } from "../../../src/domain/records.ts";
import { type Reply, say } from "../../../src/domain/reply.ts";
import { oneLine } from "../../../src/domain/text.ts";
import type { Page } from "../../../src/domain/tools.ts";
import { closingOptions, fixOptions } from "../choices.ts";
import { aboutAsker } from "../memory.ts";
import type { State, SupportResponse, TurnContext } from "../state.ts";
import { ticketsNamedBy } from "../understand/details.ts";
import { BEYOND_DOUBT, SURELY_OVER, ticketByWords } from "../understand/tickets.ts";

// The acts that follow a ticket: asking after it, chasing it and closing it.

const MOST_TICKETS = 3;
const SUBJECT_LENGTH = 60;
const SURELY_FIXED = 0.85;
const SURELY_ONLY_ASKS = 0.85;

/** `subject` is set for a ticket from elsewhere, which the asker may not know by its number. */
type Followed = Pick<TicketInHand, "id" | "status" | "priority" | "respondBy"> & { subject?: string };

function fromRecord({ id, status, priority, issue, respond_by }: Ticket): Followed {
  const subject = oneLine(issue, SUBJECT_LENGTH);
  return { id, status, priority, subject, respondBy: respond_by ? new Date(respond_by) : null };
}

async function ticketById(id: number, { input, tools }: TurnContext): Promise<Followed | string> {
  const inHand = [...input.desk.tickets, input.desk.resolved].find((ticket) => ticket?.id === id);
  if (inHand) return inHand;
  const found = await tools.call<{ data: Ticket }>("get_ticket", { ticket_id: id });
  return found.success ? fromRecord(found.data) : found.error;
}

/** The tickets that are named or in hand, or else the asker's open ones. A text says why there is none. */
async function ticketsMeant(
  act: Act,
  { route, memory }: State,
  turn: TurnContext,
): Promise<Followed[] | string> {
  const { input, tools } = turn;
  const named = ticketsNamedBy(act, route);
  const ids = named.length === 0 && act.ticketId !== null ? [act.ticketId] : named;
  if (ids.length > 0) {
    const found = await Promise.all(ids.map((id) => ticketById(id, turn)));
    return found.find((one) => typeof one === "string") ?? found.filter((one) => typeof one !== "string");
  }
  const open = await tools.call<Page<Ticket>>("list_tickets", { status: "unresolved", limit: 10 });
  if (!open.success) return open.error;
  const byWords = ticketByWords(act.words, open.data);
  if (byWords) return [fromRecord(byWords)];
  const alike = open.data.filter(({ issue }) => shareOfWords(act.words, issue) > 0);
  // "When will I hear back?" is about what was just asked, and not about an older ticket.
  const meansMatter =
    act.topic === "when" && aboutAsker(memory, input).matter && !route.details.mentionsTickets;
  return meansMatter ? [] : (alike.length > 0 ? alike : open.data).slice(0, MOST_TICKETS).map(fromRecord);
}

function standing({ id, status, respondBy, subject }: Followed, { character }: TurnContext): string {
  const { wording, formatTime } = character;
  const ticket = subject ? `${id} (“${subject}”)` : id;
  if (status === "resolved") return wording("ticket_is_resolved", { ticket });
  if (!respondBy)
    return wording(status === "in_progress" ? "ticket_in_progress" : "ticket_is_open", { ticket });
  return wording(respondBy < new Date() ? "ticket_overdue" : "ticket_reply_due", {
    ticket,
    when: formatTime(respondBy),
  });
}

function answerAbout(ticket: Followed, { topic }: Act, turn: TurnContext): Reply {
  const { line, character } = turn;
  const { id, priority, status } = ticket;
  if (status === "resolved") return [say(standing(ticket, turn))];
  if (topic === "priority")
    return [line("ticket_priority", { ticket: id, priority: character.wording(`priority_${priority}`) })];
  if (topic === "reference") return [line("ticket_reference", { ticket: id })];
  const before = [
    topic === "annoyed" && character.wording("annoyed"),
    topic === "owner" && status === "open" && character.wording("ticket_unclaimed"),
  ];
  const after = topic === "next" && character.wording("ticket_next");
  return [say([...before, standing(ticket, turn), after].filter(Boolean).join(" "))];
}

export async function tellOfTicket(
  act: Act,
  state: State,
  turn: TurnContext,
): Promise<Partial<SupportResponse>> {
  const tickets = await ticketsMeant(act, state, turn);
  if (typeof tickets === "string") return { lines: [say(tickets)] };
  if (tickets.length === 0) {
    const hasAsked = aboutAsker(state.memory, turn.input).matter !== undefined;
    return { lines: [turn.line(hasAsked ? "no_ticket_yet" : "no_open_ticket")], offerLabel: "label_person" };
  }
  const chased =
    act.type === "chase" && tickets.length === 1 ? tickets.filter(({ status }) => status !== "resolved") : [];
  // Asking what the priority is and asking for a higher one have the same words.
  const mayWantMore = act.topic === "priority" && act.confidence < SURELY_ONLY_ASKS;
  return {
    offerLabel: mayWantMore ? "label_person" : null,
    lines: tickets.flatMap((ticket) => answerAbout(ticket, act, turn)),
    steps: chased.map(({ id }) => ({ does: "chase", ticketId: id })),
    focus: chased[0] ? { customerId: turn.input.caller.person.customerId, ticketId: chased[0].id } : null,
  };
}

/** A ticket is resolved only when there is no doubt which one is meant, and that it is over. Otherwise the bot asks. */
export async function settleTicket(
  act: Act,
  state: State,
  turn: TurnContext,
): Promise<Partial<SupportResponse>> {
  const { line } = turn;
  const isAskedFor = act.topic === "close";
  const isNamed = ticketsNamedBy(act, state.route).length > 0;
  // "You can close that" after a fix from the pages means no older ticket.
  const isOfMatter = aboutAsker(state.memory, turn.input).matter?.isProblem;
  if (
    act.ticketId === null &&
    isOfMatter &&
    !isAskedFor &&
    act.confidence > 0 &&
    act.confidence < SURELY_FIXED
  )
    return { lines: [line("offer_fix")], choice: fixOptions({ ...act, topic: "again" }) };
  if (act.ticketId === null && !isNamed && (!isAskedFor || isOfMatter)) return { lines: [line("solved")] };
  const tickets = await ticketsMeant(act, state, turn);
  if (typeof tickets === "string") return { lines: [say(tickets)] };
  const [ticket, ...others] = tickets;
  if (!ticket) return { lines: [line("nothing_to_close")] };
  if (ticket.status === "resolved")
    return { lines: [line(isAskedFor ? "ticket_stays_closed" : "solved", { ticket: ticket.id })] };
  if (others.length > 0)
    return { lines: [...tickets.map((one) => say(standing(one, turn))), line("which_to_close")] };
  const isBeyondDoubt =
    act.confidence >= (isAskedFor ? BEYOND_DOUBT : SURELY_OVER) && (act.ticketId !== null || isNamed);
  if (isBeyondDoubt)
    return { lines: isAskedFor ? [] : [line("solved")], steps: [{ does: "resolve", ticketId: ticket.id }] };
  const named = ticket.subject ? `${ticket.id} (“${ticket.subject}”)` : ticket.id;
  return { lines: [line("ask_to_close", { ticket: named })], choice: closingOptions(ticket.id) };
}
