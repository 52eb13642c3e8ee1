import type { CardSource } from "../desk/features.ts";
import { oneLine } from "../domain/text.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import { setTimer } from "../messaging/timers.ts";
import { findEvent, type TicketSubscriber } from "../tickets/events.ts";
import { isResolved, isTracked, staysInConsole } from "../tickets/ticket.ts";
import { deleteLink, incidentOfTicket, insertLink, lockIfOpen, openIncidentOfTicket } from "./store.ts";

/** Its subject is a ticket's number. */
export const REPORT_TIMER = "incident_report";

const TITLE_ON_CARD = 100;

/** The askers of a duplicate move to the ticket that is kept, and must go on getting their updates. */
async function followMerge(tx: Transaction, duplicateId: number, keptId: number): Promise<void> {
  const incident = await openIncidentOfTicket(tx, duplicateId);
  if (!incident || !(await lockIfOpen(tx, incident.id))) return;
  await deleteLink(tx, incident.id, duplicateId);
  if (!(await openIncidentOfTicket(tx, keptId))) await insertLink(tx, incident.id, keptId, true);
}

/** A new ticket is compared with others by a timer, since two that are opened together cannot see each other yet. */
export const incidentSubscriber: TicketSubscriber = async (tx, update) => {
  const { actor, before, ticket } = update;
  const absorbed = findEvent(update, "absorbed");
  if (absorbed) return followMerge(tx, absorbed.ticketId, ticket.id);
  const hasNewWords = isTracked(ticket) && (!isTracked(before) || findEvent(update, "continued"));
  const isLive = !isResolved(ticket) && !staysInConsole(ticket) && actor.origin !== "import";
  if (hasNewWords && isLive && !findEvent(update, "incident_linked"))
    await setTimer(tx, { kind: REPORT_TIMER, subject: String(ticket.id) }, new Date());
};

export const incidentOnCard: CardSource = async (sql, ticket) => {
  const incident = await incidentOfTicket(sql, ticket.id);
  if (!incident) return { fields: [] };
  const { id, title, resolvedAt } = incident;
  // It never says "open", since the card of a ticket that was resolved earlier is not written again.
  const name = `${id}, ${oneLine(title, TITLE_ON_CARD)}`;
  return { fields: [["Incident", resolvedAt ? `${name} (resolved)` : name]] };
};
