import type { ListItem, PhrasingContent } from "mdast";
import { toMarkdown } from "mdast-util-to-markdown";
import { accountNames } from "../customers/naming.ts";
import type { Place } from "../domain/message.ts";
import { splitAddress } from "../domain/people.ts";
import type { ReplyPart } from "../domain/reply.ts";
import { truncate } from "../domain/text.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { HOUR_MS } from "../infra/time.ts";
import { platformIdsOf } from "../messaging/outbox/card-posts.ts";
import { isOverdue, nextDeadline } from "../tickets/clocks.ts";
import { DEADLINE_NAMES } from "../tickets/history.ts";
import type { TicketState } from "../tickets/ticket.ts";
import { isResolved, titleOf } from "../tickets/ticket.ts";
import type { Card } from "./cards/store.ts";
import { cardsOf } from "./cards/store.ts";

// Tickets as a list for staff, one line each: for the queue, the digest, a storm and their home page.

const NAME_LENGTH = 30;
const ISSUE_LENGTH = 50;

export type LinkTo = (place: Place) => string | null;

function waitsFor(ticket: TicketState): string {
  const next = nextDeadline(ticket);
  const turns = { customer: "the customer", third_party: "someone else", snoozed: "its snooze" };
  const what =
    ticket.waitingOn === "us" ? DEADLINE_NAMES[next?.deadline ?? "resolution"] : turns[ticket.waitingOn];
  return isOverdue(ticket) ? `${what} (late)` : what;
}

function factsOf(ticket: TicketState, account: string | undefined): string {
  const { priority, owner, clocksStartedAt, participants, tags, escalation } = ticket;
  const asker = participants[0]?.person.name;
  const names = new Set([account ?? "No account", ...(asker ? [asker] : [])]);
  const hoursOpen = Math.floor((Date.now() - (clocksStartedAt?.getTime() ?? Date.now())) / HOUR_MS);
  const facts = [
    [...names].map((name) => truncate(name, NAME_LENGTH)).join(", "),

    escalation ? `${priority}, escalated` : priority,
    `${hoursOpen} h`,
    `with ${truncate(owner?.name ?? "nobody", NAME_LENGTH)}`,
    isResolved(ticket) ? "resolved" : `waits for ${waitsFor(ticket)}`,
    tags.join(", "),
  ];
  return facts.filter(Boolean).join(" · ").replace(/\s+/g, " ");
}

/** To the card, where that has been posted, and else to the conversation. */
function linkOf(card: Card | undefined, posted: Map<string, string>, linkTo: LinkTo): string | null {
  const thread = card?.postId && posted.get(card.postId);
  if (!card?.channel || !thread) return card?.url ?? null;
  const { platform, id: channel } = splitAddress(card.channel);
  return linkTo({ platform, channel, kind: "channel", thread }) ?? card.url;
}

export interface TicketLine {
  ticket: TicketState;
  url: string | null;
  facts: string;
}

export async function ticketLines(sql: Sql, tickets: TicketState[], linkTo: LinkTo): Promise<TicketLine[]> {
  const cards = await cardsOf(sql, tickets);
  const posted = await platformIdsOf(
    sql,
    [...cards.values()].flatMap(({ postId }) => postId ?? []),
  );
  const accounts = await accountNames(
    sql,
    tickets.flatMap(({ customerId }) => customerId ?? []),
  );
  return tickets.map((ticket) => ({
    ticket,
    url: linkOf(cards.get(ticket.id), posted, linkTo),
    facts: factsOf(ticket, accounts.get(ticket.customerId ?? 0)),
  }));
}

/** It is built as a tree, so that people's words stay text. */
export async function ticketList(sql: Sql, tickets: TicketState[], linkTo: LinkTo): Promise<ReplyPart> {
  const items = (await ticketLines(sql, tickets, linkTo)).map(({ ticket, url, facts }): ListItem => {
    const title: PhrasingContent = { type: "text", value: titleOf(ticket) };
    const middle: PhrasingContent = { type: "text", value: ` · ${facts} · ` };
    const issue: PhrasingContent = {
      type: "inlineCode",
      value: truncate(ticket.issue, ISSUE_LENGTH).replace(/[\s`]+/g, " "),
    };
    const line: PhrasingContent[] = [url ? { type: "link", url, children: [title] } : title, middle, issue];
    return { type: "listItem", children: [{ type: "paragraph", children: line }] };
  });
  return {
    type: "markdown",
    text: toMarkdown({ type: "list", spread: false, children: items }, { bullet: "-" }).trim(),
  };
}
