import type { Action } from "../../domain/message.ts";
import type { Post } from "../../domain/post.ts";
import type { Customer, Ticket } from "../../domain/records.ts";
import { type Button, type Reply, type ReplyPart, say } from "../../domain/reply.ts";
import { truncate } from "../../domain/text.ts";
import type { HandoffReason } from "../../domain/turn.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { DETAILS_LEFT_OUT, staffPost } from "../../messaging/outbox/staff-posts.ts";
import { formatTime } from "../../tickets/hours.ts";
import type { Desk, Work } from "../desk.ts";
import { type Escalation, isActive, titleOf } from "./store.ts";

const REQUEST_LENGTH = 1200;
const LINE_LENGTH = 400;
const SUGGESTION_LENGTH = 700;
const RECENT_TICKETS = 3;

export const REASONS: Record<HandoffReason, string> = {
  asked: "They asked for a person",
  billing: "Billing dispute",
  urgent: "Urgent problem",
  repeated: "Three or more unresolved tickets",
  request: "A request that needs a person",
  judgement: "Escalated for a lead to look at",
  failure: "The bot failed on this message",
  unanswered: "The bot is paused or silenced here, so this has had no answer",
};

function heading(escalation: Escalation): ReplyPart {
  const { status, owner, leads, rating } = escalation;
  const state = {
    open: "needs a person.",
    claimed: `is with ${owner?.name}.`,
    resolved: `was resolved by ${owner?.name}.${rating ? ` Rated ${rating}.` : ""}`,
    handed_back: `was handed back to the bot by ${owner?.name}.`,
  }[status];
  return {
    type: "mentions",
    people: status === "open" ? leads : [],
    text: `${titleOf(escalation)} ${state}`,
  };
}

export function standingOf({ role, viaChannel }: Escalation["asker"]): string {
  if (role === "guest") return "guest, not verified";
  return role === "customer" ? (viaChannel ? "verified by their channel only" : "verified customer") : role;
}

function buttons(escalation: Escalation, suggestion: string): Reply {
  if (!isActive(escalation)) return [];
  const { id, status, asker } = escalation;
  const button = (label: string, action: Action, more: Partial<Button> = {}): Button => ({
    label,
    press: { action, id },
    ...more,
  });
  const linking = button("Link customer", "link_customer", {
    form: { label: "The customer's id or email address", initial: "" },
  });
  return [
    {
      type: "buttons",
      buttons: [
        ...(status === "open" ? [button("Claim", "claim", { primary: true })] : []),
        button("Reply", "reply", {
          form: { label: "This goes to the customer, under your name", initial: suggestion },
        }),
        button("Resolve", "resolve"),
        button("Hand back", "hand_back"),
        ...(asker.role === "guest" ? [linking] : []),
      ],
    },
  ];
}

function details(desk: Desk, escalation: Escalation, customer: Customer | null, others: Ticket[]): ReplyPart {
  const { asker, priority, tried, respondedAt, respondBy, resolveBy } = escalation;
  const account =
    customer &&
    [`${customer.name} (#${customer.id})`, customer.tier, customer.email].filter(Boolean).join(", ");
  const recent = others.map(
    ({ id, status, issue }) =>
      `#${id} ${truncate(issue.replace(/\s+/g, " "), 50)} (${status.replace("_", " ")})`,
  );
  const due = respondedAt
    ? `resolve by ${formatTime(desk.policy.hours, resolveBy)}`
    : `respond by ${formatTime(desk.policy.hours, respondBy)}`;
  const fields: [string, string | false][] = [
    ["From", `${asker.name} (${asker.id}, ${standingOf(asker)})`],
    ["Customer", account ?? "Not linked"],
    ["Priority", priority],
    ["Deadline", isActive(escalation) && due],
    [
      "The bot tried",
      truncate(tried.replace(/\s+/g, " "), LINE_LENGTH) || "Nothing: it passed this straight on",
    ],
    ["Recent tickets", recent.join("; ")],
  ];
  return {
    type: "fields",
    title: REASONS[escalation.reason],
    fields: fields.flatMap(([label, value]) => (value ? [[label, value]] : [])),
  };
}

/** The card as the escalation now stands. It is short enough to be one post on any platform. */
export async function renderCard(desk: Desk, sql: Sql, escalation: Escalation): Promise<Reply> {
  const { customerId, ticketId, request, brief, place } = escalation;
  const customer = customerId === null ? null : await desk.records.customer(sql, customerId);
  const tickets = customerId === null ? [] : await desk.records.recentTickets(sql, customerId);
  const url = place && desk.adapters.get(place.platform)?.linkTo(place);
  const suggestion = escalation.respondedAt ? "" : truncate(brief?.suggestedReply ?? "", SUGGESTION_LENGTH);
  return [
    heading(escalation),
    details(desk, escalation, customer, tickets.filter(({ id }) => id !== ticketId).slice(0, RECENT_TICKETS)),
    say(`“${truncate(request, REQUEST_LENGTH)}”`),
    ...(brief ? [say(`Summary, written by the model: ${truncate(brief.summary, LINE_LENGTH)}`)] : []),
    ...(suggestion && isActive(escalation)
      ? [say(`Suggested reply, written by the model: ${suggestion}`)]
      : []),
    ...(url ? [{ type: "link" as const, label: "Open the conversation", url }] : []),
    ...buttons(escalation, suggestion),
  ];
}

/** Null when there is no triage channel. */
export async function cardPost(desk: Desk, sql: Sql, escalation: Escalation): Promise<Post | null> {
  const { triage, conversationIds } = escalation;
  if (!triage) return null;
  const withheld = [heading(escalation), DETAILS_LEFT_OUT, ...buttons(escalation, "")];
  return {
    ...staffPost(triage, "card", await renderCard(desk, sql, escalation), withheld),
    conversationId: conversationIds.at(-1) ?? null,
    urgency: escalation.priority === "high" ? "urgent" : "escalated",
    asker: escalation.asker.id,
  };
}

/** Updates the card in place. The escalation is locked, so updates are queued in the order of its changes. */
export async function refreshCard(desk: Desk, work: Work, escalation: Escalation): Promise<void> {
  const card = await cardPost(desk, work.sql, escalation);
  if (card && escalation.cardId) await work.post({ ...card, kind: "update", underPostId: escalation.cardId });
}

/** Posts in the card's thread. Null when there is no card. */
export async function noteUnderCard(
  work: Work,
  escalation: Escalation,
  body: Reply,
  more: Partial<Post> = {},
): Promise<string | null> {
  const { triage, cardId, conversationIds } = escalation;
  if (!triage || !cardId) return null;
  const withheld = [...body.filter(({ type }) => type === "mentions"), DETAILS_LEFT_OUT];
  return work.post({
    ...staffPost(triage, "note", body, withheld),
    conversationId: conversationIds.at(-1) ?? null,
    underPostId: cardId,
    asker: escalation.asker.id,
    ...more,
  });
}
