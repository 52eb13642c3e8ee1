import type { Decisions, QueueItem } from "../../../adapters/web/page-types.ts";
import { tiersOf } from "../../customers/store.ts";
import { deliveryInWords, placeInWords, reasonInWords } from "../../desk/cards/render.ts";
import type { Card } from "../../desk/cards/store.ts";
import { cardsOf } from "../../desk/cards/store.ts";
import type { Presses } from "../../desk/commands/presses.ts";
import type { Action } from "../../domain/message.ts";
import type { Outcome } from "../../domain/outcome.ts";
import type { Person } from "../../domain/people.ts";
import { standingOf } from "../../domain/people.ts";
import { maskSecrets } from "../../domain/secrets.ts";
import { cleanText } from "../../domain/text.ts";
import { sha256 } from "../../infra/hashing.ts";
import type { Database, Sql } from "../../infra/postgres/database.ts";
import { transaction } from "../../infra/postgres/database.ts";
import { describeApproval, pendingApprovals, unfinishedApprovals } from "../../pending/approvals.ts";
import { pendingDrafts } from "../../pending/drafts.ts";
import type { Actor } from "../../tickets/actor.ts";
import { byNeed, nextDeadline } from "../../tickets/clocks.ts";
import { unansweredMessages } from "../../tickets/history.ts";
import { recipientsOf } from "../../tickets/recipients.ts";
import { referenceTo } from "../../tickets/references.ts";
import { trackedTickets } from "../../tickets/store.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { mayHandBack, titleOf } from "../../tickets/ticket.ts";
import { onceForKey } from "../../tools/writes.ts";

const NEWS_LENGTH = 300;

function queueItem(
  ticket: TicketState,
  card: Card | undefined,
  person: Person,
): Omit<QueueItem, "tier" | "unanswered"> {
  const { owner, escalation, participants, snoozedUntil } = ticket;
  const recipients = recipientsOf(ticket);
  const asker = (recipients[0] ?? participants[0])?.person;
  const next = nextDeadline(ticket);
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
    mayHandBack: mayHandBack(ticket),
    reason: reasonInWords(ticket),
    ticketId: ticket.id,
    customerId: ticket.customerId,
    waitingOn: ticket.waitingOn,
    snoozedUntil: snoozedUntil?.toISOString() ?? null,
    due: {
      what: next && next.deadline !== "resolution" ? "Respond" : "Resolve",
      at: (next?.at ?? ticket.resolveBy ?? new Date()).toISOString(),
    },
    brief: card?.brief ?? null,
    conversationId: recipients[0]?.conversationId ?? null,
    recipients: recipients.map((recipient) => ({
      id: referenceTo(ticket, recipient),
      name: recipient.name,
      where: placeInWords(recipient),
      conversationId: recipient.conversationId,
      problem: deliveryInWords(recipient),
    })),
  };
}

/** What waits on us comes first, and then the one that is due soonest. */
export async function queueOf(sql: Sql, person: Person): Promise<QueueItem[]> {
  const tickets = (await trackedTickets(sql)).sort(byNeed);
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

export interface Acting {
  id: string;
  action: Action;
  text: string;
  /** The page's own, so that a request which is sent again does nothing again. */
  key: string;
}

/** Does what the same button on the card does. */
export async function act(
  db: Database,
  presses: Presses,
  person: Person,
  { id, action, text, key }: Acting,
): Promise<Outcome> {
  // With the same id each time, pressing again after a crash finishes an approval as a turn's retry would.
  const turnId = sha256(`${person.id}:${action}:${id}`).toString("hex", 0, 16);
  const actor: Actor = { person, origin: "console", turnId };
  const step = await presses.prepare(actor, { action, id }, { text: maskSecrets(cleanText(text)).trim() });
  const once = { key: `console:${person.id}:${key}`, turn: null, tool: action };
  return transaction(db, (tx) => onceForKey(tx, once, async () => ({ ...(await step(tx)) })));
}
