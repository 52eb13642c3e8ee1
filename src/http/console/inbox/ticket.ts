import type { AccountSummary, TicketDetail } from "../../../../adapters/web/inbox-types.ts";
import { firstContacts } from "../../../customers/first-contacts.ts";
import { readOwner } from "../../../customers/owner.ts";
import { findCustomer } from "../../../customers/store.ts";
import { placeInWords, REASONS } from "../../../desk/cards/render.ts";
import { cardOf } from "../../../desk/cards/store.ts";
import type { Person } from "../../../domain/people.ts";
import { truncate } from "../../../domain/text.ts";
import { incidentOfTicket, openIncidents } from "../../../incidents/store.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import { mayRead } from "../../../messaging/history.ts";
import { recipientsOf } from "../../../tickets/recipients.ts";
import { readTicket } from "../../../tickets/store.ts";
import type { Participant, TicketState } from "../../../tickets/ticket.ts";
import { conversationsOf, isResolved, mayBeNoRequest, mayHandBack } from "../../../tickets/ticket.ts";
import { othersOf, summariesOf } from "../../../tickets/views.ts";
import { Refusal } from "../../browser-rules.ts";
import { type NameSources, Names } from "../names.ts";
import type { ConsoleOptions } from "../options.ts";
import { issuesOn } from "./issues.ts";
import { peopleOn, rowOf, subjectOf } from "./lists.ts";

const OTHERS_SHOWN = 8;
const CONTACTS_SHOWN = 5;
const CONVERSATIONS_LISTED = 20;
/** A reply to all reaches the rest too. */
const RECIPIENTS_LISTED = 200;
const RECIPIENT_LENGTH = 160;

export async function requireTicket(sql: Sql, id: number): Promise<TicketState> {
  const ticket = await readTicket(sql, id);
  if (!ticket) throw new Refusal(404, `There is no ticket #${id}.`);
  return ticket;
}

/** Someone who has written in two conversations takes part twice, but is one guest. */
export function guestsOn({ participants }: TicketState): Participant[] {
  const guests = participants.filter(({ person }) => person.role === "guest");
  return [...new Map(guests.map((guest) => [guest.person.id, guest])).values()];
}

export async function readableAmong(sql: Sql, me: Person, conversationIds: string[]): Promise<string[]> {
  const allowed = await Promise.all(conversationIds.map((id) => mayRead(sql, me, id)));
  return conversationIds.filter((_, index) => allowed[index]);
}

async function accountSummary(sources: NameSources, customerId: number): Promise<AccountSummary | null> {
  const { db } = sources;
  const customer = await findCustomer(db, customerId);
  if (!customer) return null;
  const { id, name, company, email, phone, tier, status } = customer;
  const { contacts, total } = await firstContacts(db, id, CONTACTS_SHOWN);
  const owner = customer.owner && readOwner(customer.owner).name;
  return {
    id,
    name,
    company,
    email,
    phone,
    tier,
    isDisabled: status === "disabled",
    owner: owner ? (await Names.find(sources, [owner])).ofOwner({ name: owner }) : null,
    contacts: contacts.map((one) => ({ name: one.name ?? one.email ?? one.phone ?? "", email: one.email })),
    contactCount: total,
  };
}

export async function ticketDetail(
  sources: Pick<ConsoleOptions, "db" | "adapters" | "trackers">,
  me: Person,
  id: number,
): Promise<TicketDetail> {
  const { db } = sources;
  // Read first, so that its version is never later than what is shown with it.
  const [summary] = await summariesOf(db, [id]);
  const ticket = await requireTicket(db, id);
  if (!summary) throw new Refusal(404, `There is no ticket #${id}.`);
  const recipients = recipientsOf(ticket).slice(0, RECIPIENTS_LISTED);
  const guests = guestsOn(ticket).slice(0, RECIPIENTS_LISTED);
  const [names, card, others, customer, conversationIds, incident, incidents, issues] = await Promise.all([
    Names.find(sources, [
      ...peopleOn(summary),
      ...guests.map(({ person }) => person),
      ...recipients.flatMap(({ people }) => people),
    ]),
    cardOf(db, id),
    othersOf(db, summary, OTHERS_SHOWN),
    ticket.customerId === null ? null : accountSummary(sources, ticket.customerId),
    readableAmong(db, me, conversationsOf(ticket).slice(0, CONVERSATIONS_LISTED)),
    incidentOfTicket(db, id),
    openIncidents(db),
    issuesOn(sources, ticket),
  ]);
  const isOpen = !isResolved(ticket);
  // It was written for one asker's first answer.
  const suggests = isOpen && recipients.length === 1 && !ticket.respondedAt;
  const brief = card?.brief ?? null;
  return {
    ...rowOf(summary, names, customer?.company),
    reason: ticket.escalation && REASONS[ticket.escalation.reason],
    mergedInto: ticket.mergedInto,
    mayHandBack: mayHandBack(ticket),
    mayDismiss: isOpen && mayBeNoRequest(ticket),
    guests: guests.map((guest) => ({ id: guest.id, name: names.ofAll([guest.person]) })),
    rating: ticket.rating,
    brief: brief && { summary: brief.summary, suggestedReply: suggests ? brief.suggestedReply : "" },
    recipients: recipients.map((recipient) => ({
      id: recipient.id,
      name: truncate(names.ofAll(recipient.people), RECIPIENT_LENGTH),
      where: placeInWords(recipient),
    })),
    conversationIds,
    customer,
    incident: incident && {
      id: incident.id,
      title: incident.title,
      isResolved: incident.resolvedAt !== null,
    },
    openIncidents: incidents.map((one) => ({ id: one.id, title: one.title })),
    issues,
    others: {
      rows: others.tickets.map((other) => ({
        id: other.id,
        version: other.version,
        subject: subjectOf(other),
        isResolved: other.isResolved,
        openedAt: other.openedAt.toISOString(),
      })),
      total: others.total,
    },
  };
}
