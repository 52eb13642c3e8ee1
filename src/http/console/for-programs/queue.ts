import type { Decisions, QueueItem } from "../../../../adapters/web/page-types.ts";
import { tiersOf } from "../../../customers/store.ts";
import { deliveryInWords, placeInWords, reasonInWords } from "../../../desk/cards/render.ts";
import type { Card } from "../../../desk/cards/store.ts";
import { cardsOf } from "../../../desk/cards/store.ts";
import type { Person } from "../../../domain/people.ts";
import { standingOf } from "../../../domain/people.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import { describeApproval, pendingApprovals, unfinishedApprovals } from "../../../pending/approvals.ts";
import { pendingDrafts } from "../../../pending/drafts.ts";
import { byNeed, nextDeadline } from "../../../tickets/clocks.ts";
import { unansweredMessages } from "../../../tickets/history.ts";
import { recipientsOf } from "../../../tickets/recipients.ts";
import { referenceTo } from "../../../tickets/references.ts";
import { readTicket, trackedTickets } from "../../../tickets/store.ts";
import type { TicketState } from "../../../tickets/ticket.ts";
import { isResolved, mayHandBack, titleOf } from "../../../tickets/ticket.ts";
import { Refusal } from "../../browser-rules.ts";

const NEWS_LENGTH = 300;

function dueOf(ticket: TicketState): QueueItem["due"] {
  const next = nextDeadline(ticket);
  const at = next?.at ?? ticket.resolveBy;
  if (!at || isResolved(ticket)) return null;
  const what = next && next.deadline !== "resolution" ? "Respond" : "Resolve";
  return { what, at: at.toISOString(), isResting: next === null };
}

function queueItem(
  ticket: TicketState,
  card: Card | undefined,
  person: Person,
): Omit<QueueItem, "tier" | "unanswered"> {
  const { owner, escalation, participants, snoozedUntil } = ticket;
  const recipients = recipientsOf(ticket);
  const asker = (recipients[0] ?? participants[0])?.person;
  const brief = card?.brief ?? null;
  // It was written for one asker's first answer.
  const suggests = recipients.length === 1 && !ticket.respondedAt;
  const guest = participants.find((one) => one.person.role === "guest");
  return {
    id: escalation?.id ?? referenceTo(ticket),
    title: titleOf(ticket),
    asker: asker?.name ?? "Nobody",
    standing: asker ? standingOf(asker) : "not raised in a chat",
    isGuest: guest !== undefined,
    request: card?.request || ticket.issue,
    priority: ticket.priority,
    owner: owner?.name ?? null,
    isMine: owner?.id === person.id,
    isClaimed: ticket.ownership === "claimed",
    isEscalated: escalation !== null,
    isResolved: isResolved(ticket),
    mayHandBack: mayHandBack(ticket),
    reason: reasonInWords(ticket),
    ticketId: ticket.id,
    customerId: ticket.customerId,
    waitingOn: ticket.waitingOn,
    snoozedUntil: snoozedUntil?.toISOString() ?? null,
    due: dueOf(ticket),
    brief: brief && { ...brief, suggestedReply: suggests ? brief.suggestedReply : "" },
    conversationId: recipients[0]?.conversationId ?? null,
    recipients: recipients.map((recipient) => ({
      id: referenceTo(ticket, recipient),
      name: recipient.name,
      where: placeInWords(recipient),
      conversationId: recipient.conversationId,
      problem: deliveryInWords(recipient),
      hasFailed: recipient.delivery === "failed",
    })),
  };
}

async function queueItems(sql: Sql, person: Person, tickets: TicketState[]): Promise<QueueItem[]> {
  const cards = await cardsOf(sql, tickets);
  const tiers = await tiersOf(
    sql,
    tickets.flatMap(({ customerId }) => customerId ?? []),
  );
  const news = await unansweredMessages(
    sql,
    tickets.map(({ id }) => id),
    NEWS_LENGTH,
  );
  return tickets.map((ticket) => ({
    ...queueItem(ticket, cards.get(ticket.id), person),
    tier: tiers.get(ticket.customerId ?? 0) ?? null,
    unanswered: news.get(ticket.id) ?? null,
  }));
}

/** What waits on us comes first, and then the one that is due soonest. */
export async function queueOf(sql: Sql, person: Person): Promise<QueueItem[]> {
  return queueItems(sql, person, (await trackedTickets(sql)).sort(byNeed));
}

/** For a ticket's own page, so also of one that has no card or is resolved. */
export async function queueItemOf(sql: Sql, person: Person, id: number): Promise<QueueItem> {
  const ticket = await readTicket(sql, id);
  const [item] = ticket ? await queueItems(sql, person, [ticket]) : [];
  if (!item) throw new Refusal(404, `There is no ticket ${id}.`);
  return item;
}

export async function decisionsFor(sql: Sql, person: Person): Promise<Decisions> {
  const approvals = [...(await unfinishedApprovals(sql, person)), ...(await pendingApprovals(sql))];
  return {
    approvals: approvals.map((approval) => ({
      id: approval.id,
      text: describeApproval(approval),
      begun: approval.status === "pending" ? null : approval.status === "approved" ? "approve" : "decline",
    })),
    drafts: (await pendingDrafts(sql)).map(({ id, asker, request, answer }) => ({
      id,
      asker: asker.name,
      request,
      answer,
    })),
  };
}
