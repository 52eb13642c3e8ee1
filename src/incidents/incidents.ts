import { Refused } from "../domain/errors.ts";
import type { WebhookEvent } from "../domain/events.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import { type Actor, requireLead } from "../tickets/actor.ts";
import type { EngineeringCommands } from "../tickets/engineering.ts";
import { lockOpenTicket, lockTicket } from "../tickets/store.ts";
import { isResolved, type TicketState, titleOf } from "../tickets/ticket.ts";
import { incidentEvent } from "./events.ts";
import { needsOwnReply } from "./own-replies.ts";
import type { ReportReader } from "./reports.ts";
import {
  deleteLink,
  type Incident,
  insertIncident,
  insertLink,
  lockOpenIncident,
  openIncidentOfTicket,
  openIncidents,
  requireIncident,
  setTitle,
} from "./store.ts";

const LONGEST_TITLE = 120;
const MOST_TICKETS_AT_ONCE = 100;

export interface IncidentOptions {
  engineering: EngineeringCommands;
  reader: ReportReader;
  publish(tx: Transaction, event: WebhookEvent): Promise<void>;
}

export interface Opening {
  title: string;
  /** It was made from its tickets, so another incident may have it too. */
  isTitleMade?: boolean;
  /** As `lockUnlinked` gives them. */
  tickets?: TicketState[];
}

export interface Linking {
  incidentId: number;
  ticketIds: number[];
}

function requireTitle(written: string): string {
  const title = written.replace(/\s+/g, " ").trim();
  if (!title) throw new Refused("An incident needs a title, so I've done nothing.");
  if (title.length > LONGEST_TITLE)
    throw new Refused(`A title can have ${LONGEST_TITLE} characters, so I've done nothing.`);
  return title;
}

/** In the order of their locks. */
function inOrder(ticketIds: number[]): number[] {
  if (ticketIds.length > MOST_TICKETS_AT_ONCE)
    throw new Refused(`I can take ${MOST_TICKETS_AT_ONCE} tickets at a time, so I've done nothing.`);
  return [...new Set(ticketIds)].sort((a, b) => a - b);
}

/** Locks them all, and returns those that are open and in no open incident. */
export async function lockUnlinked(tx: Transaction, ticketIds: number[]): Promise<TicketState[]> {
  const unlinked: TicketState[] = [];
  for (const id of ticketIds) {
    const ticket = await lockTicket(tx, id);
    if (!isResolved(ticket) && !(await openIncidentOfTicket(tx, id))) unlinked.push(ticket);
  }
  return unlinked;
}

/** What a lead does to an incident, short of writing to customers. A refusal is thrown, and changes nothing. */
export class Incidents {
  private readonly options: IncidentOptions;

  constructor(options: IncidentOptions) {
    this.options = options;
  }

  async open(tx: Transaction, actor: Actor, opening: Opening): Promise<Incident> {
    const { tickets = [] } = opening;
    const lead = requireLead(actor);
    const title = requireTitle(opening.title);
    const twin = (await openIncidents(tx)).find((open) => open.title.toLowerCase() === title.toLowerCase());
    if (twin && !opening.isTitleMade)
      throw new Refused(`Incident ${twin.id} is open under that title, so I've opened no other.`);
    const incident = await insertIncident(tx, title, lead.id);
    for (const ticket of tickets) await this.add(tx, actor, incident, ticket);
    await this.options.publish(tx, await incidentEvent(tx, "incident.opened", incident));
    return incident;
  }

  async rename(tx: Transaction, actor: Actor, input: { incidentId: number; title: string }): Promise<void> {
    requireLead(actor);
    const title = requireTitle(input.title);
    await setTitle(tx, (await requireIncident(tx, input.incidentId)).id, title);
  }

  /** Returns the tickets that were not linked to it before. */
  async link(tx: Transaction, actor: Actor, { incidentId, ticketIds }: Linking): Promise<TicketState[]> {
    requireLead(actor);
    await requireIncident(tx, incidentId);
    const unlinked: TicketState[] = [];
    for (const id of inOrder(ticketIds)) {
      const ticket = await lockOpenTicket(tx, id);
      const current = await openIncidentOfTicket(tx, id);
      if (current && current.id !== incidentId)
        throw new Refused(
          `${titleOf(ticket)} is in incident ${current.id}, so I've linked nothing. Unlink it from that one first.`,
        );
      if (!current) unlinked.push(ticket);
    }
    const incident = await lockOpenIncident(tx, incidentId);
    for (const ticket of unlinked) await this.add(tx, actor, incident, ticket);
    return unlinked;
  }

  async unlink(tx: Transaction, actor: Actor, { incidentId, ticketIds }: Linking): Promise<void> {
    requireLead(actor);
    const ids = inOrder(ticketIds);
    for (const id of ids) await lockTicket(tx, id);
    await lockOpenIncident(tx, incidentId);
    for (const id of ids)
      if ((await openIncidentOfTicket(tx, id))?.id !== incidentId)
        throw new Refused(`Ticket #${id} is not in incident ${incidentId}, so I've unlinked nothing.`);
    for (const ticketId of ids) {
      await deleteLink(tx, incidentId, ticketId);
      const change = { type: "incident_unlinked", incidentId } as const;
      await this.options.engineering.release(tx, actor, { ticketId, change });
    }
  }

  /** For a ticket and an incident that are both locked and open. */
  async add(tx: Transaction, actor: Actor, incident: Incident, ticket: TicketState): Promise<TicketState> {
    const { engineering, reader } = this.options;
    await insertLink(tx, incident.id, ticket.id, actor.person?.role !== "lead");
    const input = {
      ticketId: ticket.id,
      change: { type: "incident_linked", incidentId: incident.id },
    } as const;
    return (await needsOwnReply(tx, reader, ticket, incident.id))
      ? engineering.note(tx, actor, input)
      : engineering.hold(tx, actor, input);
  }
}
