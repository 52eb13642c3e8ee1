import type { LinkTo } from "../../desk/ticket-list.ts";
import { Refused } from "../../domain/errors.ts";
import { type Reply, type ReplyPart, say } from "../../domain/reply.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import {
  alertIfNoneCanBeMentioned,
  DETAILS_LEFT_OUT,
  staffPost,
} from "../../messaging/outbox/staff-posts.ts";
import { namedLeads, type Roster } from "../../people/roster.ts";
import { type Actor, requireLead } from "../../tickets/actor.ts";
import { isResolved, type TicketState } from "../../tickets/ticket.ts";
import { type Incidents, lockUnlinked } from "../incidents.ts";
import { titleFor } from "../matching/matching.ts";
import type { ReportReader } from "../reports.ts";
import { type Incident, lockOpenIncident, openIncidentOfTicket } from "../store.ts";
import { describeProposal, listTickets, proposalButtons, proposalEnding } from "./card.ts";
import {
  addToProposal,
  findProposal,
  insertProposal,
  lockProposals,
  type Proposal,
  saveProposal,
  ticketsOfProposal,
  undecidedProposals,
} from "./store.ts";

export interface ProposalOptions {
  outbox: Outbox;
  roster: Roster;
  linkTo: LinkTo;
  incidents: Incidents;
  reader: ReportReader;
}

export interface Accepted {
  incident: Incident;
  /** False when its tickets joined an incident that was open already. */
  isNew: boolean;
  tickets: TicketState[];
}

/** Those that still have a ticket to link, with those tickets. */
export async function waitingProposals(sql: Sql): Promise<(Proposal & { tickets: TicketState[] })[]> {
  const waiting = [];
  for (const proposal of await undecidedProposals(sql)) {
    const tickets: TicketState[] = [];
    for (const ticket of await ticketsOfProposal(sql, proposal.id))
      if (!isResolved(ticket) && !(await openIncidentOfTicket(sql, ticket.id))) tickets.push(ticket);
    if (tickets.length > 0) waiting.push({ ...proposal, tickets });
  }
  return waiting;
}

async function lockUndecided(tx: Transaction, id: number): Promise<Proposal> {
  await lockProposals(tx);
  const proposal = await findProposal(tx, id);
  if (!proposal) throw new Refused("I no longer have that proposal, so I've done nothing.");
  if (proposal.decidedBy !== null) throw new Refused(`${proposalEnding(proposal)} I've done nothing more.`);
  return proposal;
}

/** Asks the leads whether some tickets are an incident, and carries out their answer. Customers hear nothing of it. */
export class Proposals {
  private readonly options: ProposalOptions;

  constructor(options: ProposalOptions) {
    this.options = options;
  }

  async propose(tx: Transaction, ticketIds: number[]): Promise<void> {
    const { outbox, roster } = this.options;
    const proposal = await insertProposal(tx, roster.triage);
    await addToProposal(tx, proposal.id, ticketIds);
    await this.show(tx, proposal);
    const leads = namedLeads(roster);
    const text = "Several customers have reported what looks like one problem. Say “incidents” to see it.";
    if (roster.triage) await alertIfNoneCanBeMentioned(tx, outbox, roster.triage, leads, text);
    else await outbox.alert(tx, leads, text);
  }

  /** Its card grows, and calls nobody again. */
  async extend(tx: Transaction, proposalId: number, ticketIds: number[]): Promise<void> {
    await addToProposal(tx, proposalId, ticketIds);
    await this.show(tx, await lockUndecided(tx, proposalId));
  }

  async accept(tx: Transaction, actor: Actor, proposalId: number): Promise<Accepted> {
    const { incidents, reader } = this.options;
    const lead = requireLead(actor);
    const proposal = await lockUndecided(tx, proposalId);
    const ids = (await ticketsOfProposal(tx, proposalId)).map(({ id }) => id);
    const tickets = await lockUnlinked(tx, ids);
    const linkedTo: number[] = [];
    for (const id of ids) {
      const current = await openIncidentOfTicket(tx, id);
      if (current) linkedTo.push(current.id);
    }
    // A lead may have opened the incident by hand in the meantime.
    const half = (tickets.length + linkedTo.length) / 2;
    const knownId = linkedTo.find((id) => linkedTo.filter((other) => other === id).length >= half);
    let incident: Incident;
    if (knownId !== undefined) {
      incident = await lockOpenIncident(tx, knownId);
      for (const ticket of tickets) await incidents.add(tx, actor, incident, ticket);
    } else if (tickets.length > 0) {
      const title = titleFor(tickets.map(({ issue }) => reader.read(issue)));
      incident = await incidents.open(tx, actor, { title, isTitleMade: true, tickets });
    } else throw new Refused("None of its tickets is left to link, so I've opened no incident.");
    await this.show(tx, { ...proposal, decidedBy: lead.name, incidentId: incident.id });
    return { incident, isNew: knownId === undefined, tickets };
  }

  async dismiss(tx: Transaction, actor: Actor, proposalId: number): Promise<void> {
    const lead = requireLead(actor);
    await this.show(tx, { ...(await lockUndecided(tx, proposalId)), decidedBy: lead.name });
  }

  /** Stores the proposal, and posts its card or rewrites it. */
  private async show(tx: Transaction, proposal: Proposal): Promise<void> {
    const { outbox, roster, linkTo } = this.options;
    const { triage, cardId, decidedBy } = proposal;
    if (!triage) return saveProposal(tx, proposal);
    const tickets = await ticketsOfProposal(tx, proposal.id);
    const people = decidedBy === null ? namedLeads(roster) : [];
    const heading: ReplyPart = { type: "mentions", people, text: describeProposal(tickets) };
    const closing: Reply =
      decidedBy === null
        ? [say("Opening an incident links these tickets. It sends them nothing."), proposalButtons(proposal)]
        : [say(proposalEnding(proposal))];
    const body = [heading, ...(await listTickets(tx, tickets, linkTo)), ...closing];
    const withheld: Reply = [{ ...heading, text: "Something waits for a lead." }, DETAILS_LEFT_OUT];
    const post = { ...staffPost(triage, "card", body, withheld), urgency: "foremost" } as const;
    if (cardId) await outbox.post(tx, { ...post, kind: "update", underPostId: cardId });
    await saveProposal(tx, { ...proposal, cardId: cardId ?? (await outbox.post(tx, post)) });
  }
}
