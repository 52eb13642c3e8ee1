import type { Command } from "../commands.ts";
import { audited, type Desk, type Outcome, refuse, type Visit, type Work } from "../desk.ts";
import { endTakeover } from "../ownership.ts";
import { actOnEscalation } from "./actions.ts";
import { refreshCard } from "./card.ts";
import { takeOwnership } from "./staff-actions.ts";
import { lockActiveForTicket, lockCurrent, lockToReopen, lockUnder } from "./store.ts";

// What staff type about a ticket, such as "resolve 41".

type EscalationCommand = Extract<Command, { name: "escalation" }>;

const WHICH_TICKET = "Which ticket? Put its number after the first word, as in “resolve 41”.";
/** The thread may still begin with a card: one that was posted after the backup that this database came from. */
const NO_CARD_HERE = "I have no ticket on record for this thread, so I've sent and changed nothing.";

/** A ticket that was never escalated can still be assigned, resolved and reopened. */
async function changePlainTicket(
  { records }: Desk,
  { sql }: Work,
  { caller: { person } }: Visit,
  ticketId: number,
  action: string,
): Promise<Outcome> {
  const ticket = await records.ticket(sql, ticketId);
  if (!ticket) return refuse(`I can't find ticket ${ticketId}, so I've done nothing.`);
  if (action === "claim" || action === "assign") {
    await records.changeTicket(sql, ticketId, person, {
      assignee: person.id,
      note: `Assigned to ${person.name}`,
      internal: true,
    });
    return { text: `Ticket #${ticketId} is yours.` };
  }
  if (action !== "resolve" && action !== "reopen")
    return refuse(`Ticket #${ticketId} has no open escalation.`);
  const status = action === "resolve" ? "resolved" : "open";
  if ((ticket.status === "resolved") === (status === "resolved"))
    return refuse(`Ticket #${ticketId} is already ${status}.`);
  await records.changeTicket(sql, ticketId, person, {
    status,
    note: `Set to ${status} by ${person.name}`,
    internal: false,
  });
  return { text: `Ticket #${ticketId} is ${status}.` };
}

export async function onEscalation(
  desk: Desk,
  work: Work,
  visit: Visit,
  { action, ticketId, text }: EscalationCommand,
): Promise<Outcome> {
  const { sql } = work;
  const { place, conversationId } = visit;
  const underCard = ticketId === null ? await lockUnder(sql, place) : null;
  const escalation =
    underCard ??
    (action === "reopen"
      ? await lockToReopen(sql, visit, ticketId)
      : await (ticketId === null ? lockCurrent(sql, conversationId) : lockActiveForTicket(sql, ticketId)));

  let outcome: Outcome;
  if (escalation) {
    const done = await actOnEscalation(
      desk,
      work,
      escalation,
      { ...visit, content: { ...visit.content, text } },
      action,
    );
    // Under the card, its update is answer enough.
    outcome = { ...done, quiet: done.quiet === true && underCard !== null };
  } else if (ticketId !== null) outcome = await changePlainTicket(desk, work, visit, ticketId, action);
  else if (action === "hand_back" && (await endTakeover(sql, conversationId)))
    outcome = { text: "I'll answer here again." };
  else outcome = refuse(place.thread === null ? WHICH_TICKET : `${NO_CARD_HERE} ${WHICH_TICKET}`);
  return audited(
    work,
    visit,
    action,
    { escalation_id: escalation?.id ?? null, ticket_id: escalation?.ticketId ?? ticketId },
    outcome,
  );
}

/** Unlike a claim, this also takes a ticket from a colleague. */
export async function assign(desk: Desk, work: Work, visit: Visit, ticketId: number): Promise<Outcome> {
  const escalation = await lockActiveForTicket(work.sql, ticketId);
  if (escalation)
    await refreshCard(desk, work, await takeOwnership(desk, work, escalation, visit.caller.person));
  const outcome = escalation
    ? { text: `Ticket #${ticketId} is yours.` }
    : await changePlainTicket(desk, work, visit, ticketId, "assign");
  return audited(work, visit, "assign", { ticket_id: ticketId }, outcome);
}
