import type { Address, Caller } from "../domain/people.ts";
import { isStaff } from "../domain/people.ts";
import type { HistoryEntry, WaitingOn } from "../domain/records.ts";
import { failureInWords } from "../domain/send-failures.ts";
import { minute } from "../domain/text.ts";
import type { HandoffReason } from "../domain/turn.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import { one } from "../infra/postgres/database.ts";
import type { Actor } from "./actor.ts";
import { actorName, isInteractive } from "./actor.ts";
import type { ChangeOf, Deadline, TicketChange, TicketEvent } from "./events.ts";
import { recipientFor } from "./recipients.ts";
import type { TicketState } from "./ticket.ts";

// A ticket's one history: each change as a row, worded for whoever reads the ticket.

const HISTORY_LENGTH = 50;
const WORDS_RECALLED = 10;

/** Stands for the words of a message, a reply or a note that has none. */
export const ONLY_A_FILE = "Sent a file";

export const DEADLINE_NAMES: Record<Deadline, string> = {
  first_response: "first response",
  next_response: "next response",
  resolution: "resolution",
};

export const WAITING_ON_NAMES: Record<WaitingOn, string> = {
  us: "waiting on us",
  customer: "waiting on the customer",
  third_party: "waiting on someone else",
  snoozed: "snoozed",
};

interface Line {
  kind: HistoryEntry["kind"];
  text: string;
  isInternal: boolean;
  privateTo?: Address | null;
}

function forAll(text: string): Line {
  return { kind: "changed", text, isInternal: false };
}

function forStaff(text: string, kind: Line["kind"] = "changed"): Line {
  return { kind, text, isInternal: true };
}

function askersLine({ words, isReport }: ChangeOf<"asker_wrote">, { person, chat }: Actor): Line {
  const isTheirsAlone = !isReport || chat?.audience.kind === "private";
  return {
    kind: isReport ? "comment" : "message",
    text: words || ONLY_A_FILE,
    isInternal: person !== null && isStaff(person),
    privateTo: isTheirsAlone ? (person?.id ?? null) : null,
  };
}

function tagsInWords({ added, removed }: ChangeOf<"tagged">): string {
  return [
    added.length > 0 && `Tagged ${added.join(", ")}`,
    removed.length > 0 && `Untagged ${removed.join(", ")}`,
  ]
    .filter(Boolean)
    .join(". ");
}

export function endingInWords({ key, how, stateName }: ChangeOf<"issue_ended">): string {
  if (how === "gone") return `${key} was deleted, or I may no longer read it`;
  return `${key} ${how === "done" ? "is done" : "was cancelled"} (${stateName})`;
}

function lineFor(change: TicketChange, actor: Actor, ticket: TicketState): Line {
  const nameOfParticipant = (id: string): string => recipientFor(ticket, id)?.name ?? "the asker";
  switch (change.type) {
    case "opened":
      return { kind: "opened", text: `Opened with ${ticket.priority} priority`, isInternal: false };
    case "tracked":
      return forStaff("Its deadlines began");
    case "asker_wrote":
      return askersLine(change, actor);
    case "commented":
      return { kind: "comment", text: change.words, isInternal: change.isInternal };
    case "replied": {
      const { words, isInternal, privateTo } = change;
      return { kind: "comment", text: words || ONLY_A_FILE, isInternal, privateTo };
    }
    case "reply_delivered":
      return forStaff(`The reply reached ${nameOfParticipant(change.participantId)}`);
    case "reply_failed":
      return forStaff(
        `A ${change.what} did not reach ${nameOfParticipant(change.participantId)}: ${failureInWords(change.words)}`,
      );
    case "escalation_requested":
      return forStaff(change.words, "escalated");
    case "escalated":
      // In a turn, the words are on the ticket already.
      return actor.turnId || !change.words
        ? forStaff(`Escalated (${change.escalation.reason})`)
        : forStaff(change.words, "escalated");
    case "escalated_again":
      return actor.turnId
        ? forStaff(`Escalated again (${change.reason})`)
        : forStaff(change.words, "escalated");
    case "claimed":
      return forStaff(`Claimed by ${change.owner.name}`);
    case "assigned":
      return forStaff(`Set assignee to ${change.owner.name}`);
    case "unassigned":
      return forStaff("Unassigned");
    case "tagged":
      return forStaff(tagsInWords(change));
    case "continued":
      return forStaff("The asker's next message was added to the request");
    case "absorbed":
      return forStaff(`Ticket #${change.ticketId} was merged into this one: ${change.words}`, "comment");
    case "asker_named":
      return forStaff("An asker's name became known");
    case "replies_moved":
      return forStaff(
        change.to === "signed_in"
          ? "The guest signed in, so replies now go to their signed-in chat"
          : "The guest's link ended, so replies go to the guest's chat again",
      );
    case "handed_back":
      return forStaff(`Handed back by ${actorName(actor)}`);
    case "priority_set":
      return forAll(`Set priority to ${change.priority}`);
    case "status_set":
      return forAll(`Set status to ${change.status}`);
    case "waiting_on_set":
      return forStaff(
        change.snoozedUntil
          ? `Snoozed until ${minute(change.snoozedUntil)} UTC`
          : `Now ${WAITING_ON_NAMES[change.waitingOn]}`,
      );
    case "snooze_ended":
      return forStaff("The snooze ended");
    case "nudged":
      return forStaff("The customer was reminded");
    case "deadline_near":
      return forStaff(`The ${DEADLINE_NAMES[change.deadline]} deadline came close`);
    case "deadline_missed":
      return forStaff(`The ${DEADLINE_NAMES[change.deadline]} deadline was missed`);
    case "resolved":
      if (change.mergedInto) return forAll(`Merged into ticket #${change.mergedInto}`);
      if (change.isDismissed) return forStaff(`Dismissed as not a request by ${actorName(actor)}`);
      if (change.isAbandoned) return forAll("Closed, since no answer came");
      return forAll(isInteractive(actor) ? `Resolved by ${actorName(actor)}` : "Set status to resolved");
    case "reopened":
      return forAll("Reopened");
    case "rated":
      return forStaff(`Rated ${change.rating}`);
    case "imported":
      return forStaff(`An import changed ${change.fields.join(", ")}`);
    case "linked":
      return forStaff(`Linked to customer ${change.customerId}`);
    case "incident_linked":
      return forStaff(`Linked to incident ${change.incidentId}`);
    case "incident_unlinked":
      return forStaff(`Unlinked from incident ${change.incidentId}`);
    case "incident_update_sent":
      return { kind: "comment", text: change.words, isInternal: false };
    case "issue_requested":
      return forStaff("Sent to engineering");
    case "issue_filed":
      return forStaff(`Filed as ${change.key}`);
    case "issue_linked":
      return forStaff(`Linked to ${change.key}`);
    case "issue_unlinked":
      return forStaff(change.key ? `Unlinked from ${change.key}` : "No longer to be sent to engineering");
    case "issue_failed":
      return forStaff(`Its issue could not be filed: ${change.words}`);
    case "issue_changed":
      return forStaff(`${change.key} is now ${change.stateName}`);
    case "issue_commented":
      return forStaff(change.words, "comment");
    case "issue_ended":
      return forStaff(endingInWords(change));
  }
}

export async function appendEvent(
  tx: Transaction,
  actor: Actor,
  ticket: TicketState,
  change: TicketChange,
): Promise<TicketEvent> {
  const { kind, text, isInternal, privateTo } = lineFor(change, actor, ticket);
  const withoutWords = { ...change, words: undefined, tried: undefined };
  const { id } = await one<{ id: string }>(
    tx,
    `insert into ticket_events (ticket_id, type, change, origin, turn_id, author, kind, text, internal, private_to)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) returning id`,
    [
      ticket.id,
      change.type,
      withoutWords,
      actor.origin,
      actor.turnId,
      actor.person?.id,
      kind,
      text,
      isInternal,
      privateTo,
    ],
  );
  return { ...change, sequence: id, isVisibleToCustomer: !isInternal };
}

/**
 * The latest events that this caller may see, oldest first. What was said in a person's private chat is shown only to
 * them, in private. The exception is the comments of a ticket whose one participant is the account itself, and no contact.
 */
export async function ticketHistory(
  sql: Sql,
  ticketId: number,
  { person, audience }: Caller,
): Promise<HistoryEntry[]> {
  const { rows } = await sql.query<HistoryEntry>(
    `select kind, text, author, internal, created_at as at from ticket_events
     where ticket_id = $1 and ($2 or not internal and ($3::text is not null or not (select is_private from tickets where id = $1)) and (
       private_to is null or private_to = $3
       or kind = 'comment' and not exists (
         select from ticket_participants where ticket_id = $1 and (person ->> 'id' <> private_to or person ->> 'privateTickets' = 'own'))))
     order by id desc limit ${HISTORY_LENGTH}`,
    [ticketId, isStaff(person), audience.kind === "private" ? person.id : null],
  );
  return rows.reverse();
}

/** A change that a turn has made, without its words. */
export interface TurnChange {
  ticketId: number;
  change: TicketChange;
}

export async function changesInTurn(sql: Sql, turnId: string): Promise<TurnChange[]> {
  const query = `select ticket_id as "ticketId", change from ticket_events where turn_id = $1 order by id`;
  return (await sql.query<TurnChange>(query, [turnId])).rows;
}

/** However often someone asks for news, a ticket's owner is nudged once an hour. */
export async function wasJustChased(sql: Sql, ticketId: number): Promise<boolean> {
  const { rowCount } = await sql.query(
    "select from ticket_events where ticket_id = $1 and change ? 'isChase' and created_at > now() - interval '1 hour' limit 1",
    [ticketId],
  );
  return Boolean(rowCount);
}

/** The last things that its askers and staff said to each other, as one text. */
export async function recentWords(sql: Sql, ticketId: number): Promise<string> {
  const { rows } = await sql.query<{ text: string }>(
    `select left(text, 2000) as text from ticket_events where ticket_id = $1 and type in ('asker_wrote', 'replied')
     order by id desc limit ${WORDS_RECALLED}`,
    [ticketId],
  );
  return rows.map(({ text }) => text).join("\n");
}

/** The first few things that its askers added to their request, without their thanks and their asking for news. */
export async function laterReports(sql: Sql, ticketId: number, count: number): Promise<string[]> {
  const { rows } = await sql.query<{ text: string }>(
    `select text from ticket_events
     where ticket_id = $1 and type = 'asker_wrote' and change @> '{"expectsAnswer": true}' and not change ? 'isChase'
     order by id limit $2`,
    [ticketId, count],
  );
  return rows.map(({ text }) => text);
}

/** What has come since staff last replied to a ticket themselves. */
export interface SinceLastReply {
  hasReply: boolean;
  /** Those of its askers' that expect an answer. */
  messages: string[];
  /** Of its escalations. */
  reasons: HandoffReason[];
  /** Its issue has ended, or it has taken over a ticket that was owed a reply. */
  hasOtherMatter: boolean;
}

export function sinceLastReply(sql: Sql, ticketId: number): Promise<SinceLastReply> {
  return one(
    sql,
    `with reply as (select max(id) as id from ticket_events where ticket_id = $1 and type = 'replied'),
     since as (select e.* from ticket_events e, reply where ticket_id = $1 and e.id > coalesce(reply.id, 0))
     select (select id is not null from reply) as "hasReply",
            array(select text from since where type = 'asker_wrote' and change @> '{"expectsAnswer": true}') as messages,
            array(select coalesce(change #>> '{escalation,reason}', change ->> 'reason') from since
                  where type in ('escalated', 'escalated_again')) as reasons,
            exists (select from since where type = 'issue_ended' or change ->> 'owedSince' is not null) as "hasOtherMatter"`,
    [ticketId],
  );
}

/** By ticket: the start of the last message from its askers, if staff have not replied since. */
export async function unansweredMessages(
  sql: Sql,
  ticketIds: number[],
  length: number,
): Promise<Map<number, string>> {
  const { rows } = await sql.query<{ id: number; type: string; text: string }>(
    `select distinct on (ticket_id) ticket_id as id, type, left(text, $2) as text from ticket_events
     where ticket_id = any($1) and type in ('asker_wrote', 'replied') order by ticket_id, ticket_events.id desc`,
    [ticketIds, length],
  );
  return new Map(rows.filter(({ type }) => type === "asker_wrote").map(({ id, text }) => [id, text]));
}
