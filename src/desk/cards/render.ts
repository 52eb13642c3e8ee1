import type { Action } from "../../domain/message.ts";
import { standingOf } from "../../domain/people.ts";
import type { Customer, Ticket } from "../../domain/records.ts";
import type { Button, Reply, ReplyPart } from "../../domain/reply.ts";
import { say } from "../../domain/reply.ts";
import { oneLine, truncate } from "../../domain/text.ts";
import type { HandoffReason } from "../../domain/turn.ts";
import { DETAILS_LEFT_OUT } from "../../messaging/outbox/staff-posts.ts";
import { nextDeadline } from "../../tickets/clocks.ts";
import { WAITING_ON_NAMES } from "../../tickets/history.ts";
import type { Hours } from "../../tickets/hours.ts";
import { formatTime } from "../../tickets/hours.ts";
import type { Recipient } from "../../tickets/recipients.ts";
import { recipientsOf } from "../../tickets/recipients.ts";
import { referenceTo } from "../../tickets/references.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { isResolved, isTracked, mayBeNoRequest, mayHandBack, titleOf } from "../../tickets/ticket.ts";
import type { CardAddition } from "../features.ts";
import { type CardMemory, memoryFields } from "../memory/cards.ts";
import type { Card } from "./store.ts";

// A card is short enough to be one post on any platform.
const REQUEST_LENGTH = 1200;
const LINE_LENGTH = 400;
const SUGGESTION_LENGTH = 700;
const NAME_LENGTH = 40;
/** With more, the rest are answered in words or from the console. */
const MOST_REPLY_BUTTONS = 4;

export const REASONS: Record<HandoffReason, string> = {
  asked: "They asked for a person",
  billing: "Billing dispute",
  security: "Security report",
  privacy: "Privacy request",
  leaving: "They are thinking of leaving",
  urgent: "Urgent problem",
  repeated: "Three or more unresolved tickets",
  request: "A request that needs a person",
  judgement: "Escalated for a lead to look at",
  failure: "The bot failed on this message",
  unanswered: "The bot is paused or keeps quiet here, so this has had no answer",
};

/** Each opens a form, whose text is read as the rest of the command of that name. */
const EDITS: [action: Action, label: string, asks: string][] = [
  ["assign_to", "Assign", "A colleague's name, “me” or “nobody”"],
  ["priority", "Priority", "Low, medium or high"],
  ["snooze", "Snooze", "For how long or until when, such as 2d or Tuesday"],
  ["tag", "Tag", "Tags, with commas between them"],
  ["note", "Note", "Only staff can read this"],
];

export interface CardContents {
  ticket: TicketState;
  card: Card;
  customer: Customer | null;
  /** The customer's other recent tickets. */
  others: Pick<Ticket, "id" | "status" | "issue">[];
  memory: CardMemory;
  additions: CardAddition[];
  hours: Hours;
}

export function reasonInWords({ escalation, topic, wasUnanswered }: TicketState): string {
  if (escalation) return REASONS[escalation.reason];
  if (wasUnanswered) return "A message that nobody had answered";
  return topic === "question.suggestion" ? "Suggestion" : "Ticket";
}

function stateInWords(ticket: TicketState): string {
  const { owner, ownership, resolvedBy, rating } = ticket;
  if (isResolved(ticket)) {
    if (ticket.mergedInto) return `was merged into #${ticket.mergedInto}.`;
    if (ticket.isDismissed)
      return `was dismissed as not a request${resolvedBy ? ` by ${resolvedBy.name}` : ""}.`;
    if (ticket.isAbandoned) return "was closed, since no answer came.";
    return `was resolved${resolvedBy ? ` by ${resolvedBy.name}` : ""}.${rating ? ` Rated ${rating}.` : ""}`;
  }
  if (ownership === "claimed") return `is with ${owner?.name}.`;
  if (ownership === "handed_back")
    return `was handed back to the bot, and is still assigned to ${owner?.name}.`;
  if (ticket.escalation) return `needs a person.${owner ? ` It is assigned to ${owner.name}.` : ""}`;
  return owner ? `is open, and assigned to ${owner.name}.` : "is open, and nobody has it yet.";
}

function heading(ticket: TicketState, { leads }: Card): ReplyPart {
  const callsLeads = ticket.escalation !== null && ticket.ownership !== "claimed";
  return {
    type: "mentions",
    people: callsLeads ? leads : [],
    text: `${titleOf(ticket)} ${stateInWords(ticket)}`,
  };
}

/** Staff must know who else will read a reply. */
export function placeInWords({ place, audience }: Recipient): string {
  if (place.kind === "direct") return "in private";
  if (audience === "staff") return "in a staff channel";
  return audience?.startsWith("customer:") ? "in their company's channel" : "where others can read it";
}

export function deliveryInWords({ delivery }: Recipient): string | null {
  if (delivery === "failed") return "the last reply was not delivered";
  return delivery === "sending" ? "the last reply has not arrived yet" : null;
}

function deadlineInWords(ticket: TicketState, hours: Hours): string | null {
  if (isResolved(ticket) || !isTracked(ticket)) return null;
  const next = nextDeadline(ticket);
  if (!next)
    return (
      ticket.resolveBy && `resolve by ${formatTime(hours, ticket.resolveBy)}, plus the time that they take`
    );
  const what = next.deadline === "resolution" ? "resolve" : "respond";
  return `${what} by ${formatTime(hours, next.at)}${next.at < new Date() ? ", overdue" : ""}`;
}

function turnInWords(ticket: TicketState, hours: Hours): string | null {
  if (isResolved(ticket)) return null;
  const { waitingOn, snoozedUntil } = ticket;
  return snoozedUntil ? `snoozed until ${formatTime(hours, snoozedUntil)}` : WAITING_ON_NAMES[waitingOn];
}

function details({ ticket, card, customer, others, memory, additions, hours }: CardContents): ReplyPart {
  const recipients = recipientsOf(ticket);
  const askers = recipients.flatMap(({ people }) =>
    people.map((one) => `${one.name} (${one.id}, ${standingOf(one)})`),
  );
  const destinations = recipients.map((one) =>
    [`${one.name}, ${placeInWords(one)}`, deliveryInWords(one)].filter(Boolean).join(": "),
  );
  const account = customer && [
    customer.company === customer.name ? null : customer.company,
    `${customer.name} (#${customer.id})`,
    customer.tier,
    customer.email,
  ];
  const recent = others.map(
    ({ id, status, issue }) => `#${id} ${oneLine(issue, 50)} (${status.replace("_", " ")})`,
  );
  const tried = oneLine(card.tried, LINE_LENGTH) || "Nothing: it passed this straight on";
  const fields: [string, string | null][] = [
    ["From", truncate(askers.join("; "), LINE_LENGTH)],
    ["Customer", account ? account.filter(Boolean).join(", ") : "Not linked"],
    ["Priority", ticket.priority],
    ["Tags", ticket.tags.join(", ")],
    ["Turn", turnInWords(ticket, hours)],
    ["Deadline", deadlineInWords(ticket, hours)],
    [
      "Replies go to",
      truncate(destinations.join("; "), LINE_LENGTH) || "nobody, since it was not raised in a chat",
    ],
    ...additions.flatMap((addition) => addition.fields),
    ["The bot tried", ticket.escalation ? tried : null],
    ["Recent tickets", recent.join("; ")],
    ...memoryFields(memory, hours),
  ];
  return {
    type: "fields",
    title: reasonInWords(ticket),
    fields: fields.flatMap(([label, value]) => (value ? [[label, value]] : [])),
  };
}

/** The ticket's own words and, if they were others, those that escalated it. */
function quotations({ issue }: TicketState, { request }: Card): Reply {
  if (request === "" || issue.includes(request)) return [say(`“${truncate(issue, REQUEST_LENGTH)}”`)];
  return [
    say(`“${truncate(issue, REQUEST_LENGTH / 2)}”`),
    say(`Escalated with: “${truncate(request, REQUEST_LENGTH / 2)}”`),
  ];
}

/** Each names its recipient, so that a form which was opened before someone else joined still goes to the right one. */
function replyButton(ticket: TicketState, recipient: Recipient, label: string, initial: string): Button {
  const form = { label: "This goes to the customer, under your name", initial };
  return { label, press: { action: "reply", id: referenceTo(ticket, recipient) }, form };
}

/** A row for each, since a row may hold each action only once. */
function namedReplyRows(ticket: TicketState, initial: string): Button[][] {
  return recipientsOf(ticket)
    .slice(0, MOST_REPLY_BUTTONS)
    .map((one) => [replyButton(ticket, one, `Reply to ${truncate(one.name, NAME_LENGTH)}`, initial)]);
}

/** For the draft that follows an issue's end. Their note is never rewritten, so unlike Reply they work only once. */
export function draftButtons(ticket: TicketState, draft: string): Reply {
  return namedReplyRows(ticket, draft).map((row) => ({
    type: "buttons",
    buttons: row.map((button) => ({ ...button, press: { ...button.press, action: "tell_of_issue" } })),
  }));
}

export function cardButtons(ticket: TicketState, suggestion: string, showsNames: boolean): Reply {
  if (isResolved(ticket)) return [];
  const id = referenceTo(ticket);
  const recipients = recipientsOf(ticket);
  const [only] = recipients.length === 1 ? recipients : [];
  const guest = ticket.participants.find(({ person }) => person.role === "guest");
  const row: Button[] = [];
  if (ticket.ownership !== "claimed")
    row.push({ label: "Claim", press: { action: "claim", id }, primary: true });
  if (only) row.push(replyButton(ticket, only, "Reply", suggestion));
  row.push({ label: "Resolve", press: { action: "resolve", id } });
  if (mayHandBack(ticket)) row.push({ label: "Hand back", press: { action: "hand_back", id } });
  if (guest)
    row.push({
      label: "Link customer",
      press: { action: "link_customer", id: referenceTo(ticket, guest) },
      form: { label: "The customer's id or email address", initial: "" },
    });
  const replyRows = only || !showsNames ? [] : namedReplyRows(ticket, "");
  if (mayBeNoRequest(ticket)) row.push({ label: "Not a request", press: { action: "dismiss", id } });
  const edits = EDITS.map(
    ([action, label, asks]): Button => ({ label, press: { action, id }, form: { label: asks, initial: "" } }),
  );
  return [row, ...replyRows, edits].map((buttons) => ({ type: "buttons", buttons }));
}

export function renderCard(contents: CardContents): Reply {
  const { ticket, card, additions } = contents;
  const { brief, url } = card;
  const draft = additions.find((addition) => addition.draft)?.draft;
  const buttons = additions.flatMap((addition) => addition.buttons ?? []);
  const wantsReply = !ticket.respondedAt && !isResolved(ticket) && !draft;
  const suggestion = wantsReply ? truncate(brief?.suggestedReply ?? "", SUGGESTION_LENGTH) : "";
  return [
    heading(ticket, card),
    details(contents),
    ...quotations(ticket, card),
    ...(brief ? [say(`Summary, written by the model: ${truncate(brief.summary, LINE_LENGTH)}`)] : []),
    ...(suggestion ? [say(`Suggested reply, written by the model: ${suggestion}`)] : []),
    ...(url ? [{ type: "link" as const, label: "Open the conversation", url }] : []),
    ...additions.flatMap(({ links = [] }) => links.map((link) => ({ type: "link" as const, ...link }))),
    ...cardButtons(ticket, draft ?? suggestion, true),
    ...(buttons.length > 0 ? [{ type: "buttons" as const, buttons }] : []),
  ];
}

/** For a channel that others than staff can read. */
export function renderWithheldCard(ticket: TicketState, card: Card): Reply {
  return [heading(ticket, card), DETAILS_LEFT_OUT, ...cardButtons(ticket, "", false)];
}
