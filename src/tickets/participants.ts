import type { Place } from "../domain/message.ts";
import type { Address, Person } from "../domain/people.ts";
import { audienceKey } from "../domain/people.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import { one } from "../infra/postgres/database.ts";
import { languageOfConversation } from "../messaging/conversations.ts";
import type { Actor, ChatContext } from "./actor.ts";
import type { Participant, TicketState } from "./ticket.ts";

/** As SQL, for the ticket `t`: its participants in the order in which they joined. */
export const PARTICIPANTS_OF_TICKET = `(
  select coalesce(json_agg(json_build_object(
    'id', p.id::text, 'person', person, 'conversationId', p.conversation_id, 'place', place, 'audience', audience,
    'language', ${languageOfConversation("p.conversation_id")},
    'carriedTo', carried_to, 'getsReplies', gets_replies, 'awaitsReply', wrote_at > coalesce(answered_at, '-infinity'), 'delivery', delivery,
    'wasAskedToRate', rating_asked_at is not null, 'hasRated', has_rated) order by p.id), '[]')
  from ticket_participants p where p.ticket_id = t.id)`;

/** As SQL, of a participant: the same as `askerOf`. */
const ASKER = "coalesce(carried_to, person ->> 'id')";

/** Every row of the people who are the participants $2 of ticket $1. A person has one for each place where they wrote. */
const SAME_PEOPLE = `ticket_id = $1 and ${ASKER} in (select ${ASKER} from ticket_participants where id = any($2))`;

/** The same for the person whose address is $2. */
const SAME_PERSON = `ticket_id = $1 and ${ASKER} in (
  select ${ASKER} from ticket_participants where ticket_id = $1 and person ->> 'id' = $2)`;

/** Replies follow a person, but never to where more people could read them than staff expect. */
function repliesMoveTo(place: Place, earlier: Participant | undefined): boolean {
  return !earlier?.place || place.kind === "direct" || place.channel === earlier.place.channel;
}

export async function join(
  tx: Transaction,
  ticket: TicketState,
  person: Person,
  chat: ChatContext,
): Promise<void> {
  const { conversationId, place, audience } = chat;
  const earlier = ticket.participants.find((one) => one.person.id === person.id && one.getsReplies);
  const getsReplies = repliesMoveTo(place, earlier);
  if (getsReplies && earlier && earlier.conversationId !== conversationId)
    await tx.query("update ticket_participants set gets_replies = false where id = $1", [earlier.id]);
  await tx.query(
    `insert into ticket_participants (ticket_id, person, conversation_id, place, audience, gets_replies)
     values ($1, $2, $3, $4, $5, $6)
     on conflict (ticket_id, (person ->> 'id'), conversation_id) do update
       set person = excluded.person, place = excluded.place, audience = excluded.audience, is_only_carried = false,
           gets_replies = excluded.gets_replies and ticket_participants.carried_to is null`,
    [ticket.id, person, conversationId, place, audienceKey(audience), getsReplies],
  );
}

/**
 * The writer now waits for a reply, and knows who can read it here. If the writer is not a participant, this
 * conversation's recipients are marked as waiting instead, and their audience stays as it was.
 */
export async function markWaiting(tx: Transaction, ticketId: number, { person, chat }: Actor): Promise<void> {
  if (!person || !chat) return;
  const isAudienceKnown = chat.audience.kind !== "open" || person.channelCustomerId === undefined;
  const { rowCount } = await tx.query(
    `update ticket_participants set wrote_at = clock_timestamp(), audience = case when conversation_id = $3 then coalesce($4, audience) else audience end
     where ${SAME_PERSON}`,
    [ticketId, person.id, chat.conversationId, isAudienceKnown ? audienceKey(chat.audience) : null],
  );
  if (rowCount) return;
  await tx.query(
    "update ticket_participants set wrote_at = clock_timestamp() where ticket_id = $1 and conversation_id = $2 and gets_replies",
    [ticketId, chat.conversationId],
  );
}

/** For news that each of its askers is owed, though none has written again. */
export async function markAllWaiting(tx: Transaction, ticketId: number): Promise<void> {
  await tx.query(
    "update ticket_participants set wrote_at = clock_timestamp() where ticket_id = $1 and gets_replies",
    [ticketId],
  );
}

/** As text, which is exact enough to order it against the asker's messages. */
export async function databaseTime(sql: Sql): Promise<string> {
  return (await one<{ now: string }>(sql, "select to_json(clock_timestamp()) as now")).now;
}

/** Returns the time, as `databaseTime` does. */
export async function markSending(
  tx: Transaction,
  ticketId: number,
  participantIds: string[],
): Promise<string> {
  const { writtenAt } = await one<{ writtenAt: string }>(
    tx,
    `with marked as (update ticket_participants set delivery = 'sending' where ${SAME_PEOPLE})
     select to_json(clock_timestamp()) as "writtenAt"`,
    [ticketId, participantIds],
  );
  return writtenAt;
}

/** A reply answers only what was said before it was written. With no time, it was written just now. */
export async function markAnswered(
  tx: Transaction,
  ticketId: number,
  participantIds: string[],
  writtenAt: string | null,
): Promise<void> {
  await tx.query(
    `update ticket_participants set delivery = null, answered_at = greatest(answered_at, coalesce($3, clock_timestamp()))
     where ${SAME_PEOPLE}`,
    [ticketId, participantIds, writtenAt],
  );
}

export async function markUndelivered(
  tx: Transaction,
  ticketId: number,
  participantIds: string[],
): Promise<void> {
  await tx.query(`update ticket_participants set delivery = 'failed' where ${SAME_PEOPLE}`, [
    ticketId,
    participantIds,
  ]);
}

/** Nobody waits for a reply to a ticket that is resolved. Where they are told so, their conversations start afresh. */
export async function markResolved(tx: Transaction, ticketId: number, areTold: boolean): Promise<void> {
  await tx.query(
    "update ticket_participants set answered_at = clock_timestamp(), resolutions = resolutions + $2 where ticket_id = $1",
    [ticketId, areTold ? 1 : 0],
  );
}

/** Notes that this person is asked for a rating, unless they have been since `since`, for any ticket. */
export async function askToRate(tx: Transaction, { id, person }: Participant, since: Date): Promise<boolean> {
  const { rowCount } = await tx.query(
    `update ticket_participants set rating_asked_at = now(), has_rated = false
     where id = $1 and not exists (select from ticket_participants where person ->> 'id' = $2 and rating_asked_at > $3)`,
    [id, person.id, since],
  );
  return Boolean(rowCount);
}

export async function markRated(tx: Transaction, ticketId: number, person: Address): Promise<void> {
  await tx.query(`update ticket_participants set has_rated = true where ${SAME_PERSON}`, [ticketId, person]);
}

export async function markLinked(
  tx: Transaction,
  ticketId: number,
  person: Address,
  customerId: number,
): Promise<void> {
  await tx.query(
    "update ticket_participants set person = person || $3 where ticket_id = $1 and person ->> 'id' = $2",
    [ticketId, person, { role: "customer", customerId, privateTickets: "own" }],
  );
}

export interface ResolutionHistory {
  /** How often someone here was told of a resolve. */
  count: number;
  /** When a ticket of this conversation was last resolved or handed back. */
  lastEndedAt: Date | null;
}

export function resolutionsIn(sql: Sql, conversationId: string): Promise<ResolutionHistory> {
  return one<ResolutionHistory>(
    sql,
    `select coalesce(sum(resolutions), 0)::int as count, max(greatest(resolved_at, handed_back_at)) as "lastEndedAt"
     from ticket_participants p join tickets t on t.id = ticket_id where p.conversation_id = $1`,
    [conversationId],
  );
}

export async function participantsOf(sql: Sql, ticketId: number): Promise<Participant[]> {
  const query = `select ${PARTICIPANTS_OF_TICKET} as participants from (select $1::int as id) t`;
  return (await one<{ participants: Participant[] }>(sql, query, [ticketId])).participants;
}

/** The tickets that this person takes part in, and whose numbers stand in the text after "ticket" or "#". */
export async function ownTicketsNamedIn(sql: Sql, text: string, person: Address): Promise<number[]> {
  const numbers = [...text.matchAll(/(?:ticket |#)(\d{1,9})\b/gi)].map(([, digits]) => Number(digits));
  if (numbers.length === 0) return [];
  const { rows } = await sql.query<{ id: number }>(
    "select distinct ticket_id as id from ticket_participants where ticket_id = any($1) and person ->> 'id' = $2",
    [numbers, person],
  );
  return rows.map(({ id }) => id);
}

/** Everyone who has raised a ticket in this conversation. */
export async function askersIn(sql: Sql, conversationId: string): Promise<Pick<Person, "id">[]> {
  const query = "select distinct person ->> 'id' as id from ticket_participants where conversation_id = $1";
  return (await sql.query<Pick<Person, "id">>(query, [conversationId])).rows;
}

/** Some of the askers whose names the platform has yet to give, those who have waited longest first. */
export async function unnamedAskers(sql: Sql, platforms: string[], count: number): Promise<Address[]> {
  const { rows } = await sql.query<{ id: Address }>(
    `select person ->> 'id' as id from ticket_participants p
     where person ? 'isUnnamed' and split_part(person ->> 'id', ':', 1) = any($1) order by p.id limit $2`,
    [platforms, count],
  );
  return [...new Set(rows.map(({ id }) => id))];
}

export async function ticketsOfUnnamed(sql: Sql, person: Address): Promise<number[]> {
  const { rows } = await sql.query<{ id: number }>(
    "select distinct ticket_id as id from ticket_participants where person ->> 'id' = $1 and person ? 'isUnnamed' order by 1",
    [person],
  );
  return rows.map(({ id }) => id);
}

export async function markNamed(
  tx: Transaction,
  ticketId: number,
  { id, name }: Pick<Person, "id" | "name">,
): Promise<void> {
  await tx.query(
    "update ticket_participants set person = person - 'isUnnamed' || $3 where ticket_id = $1 and person ->> 'id' = $2",
    [ticketId, id, { name }],
  );
}

/** Someone who is on both tickets gets replies in private if they did on either, and else where they got the remaining ticket's. */
export async function moveParticipants(tx: Transaction, fromId: number, toId: number): Promise<void> {
  const isSamePerson =
    "kept.ticket_id = $2 and moved.ticket_id = $1 and kept.person ->> 'id' = moved.person ->> 'id'";
  await tx.query(
    `update ticket_participants kept set wrote_at = greatest(kept.wrote_at, moved.wrote_at) from ticket_participants moved
     where ${isSamePerson} and moved.wrote_at > coalesce(moved.answered_at, '-infinity')`,
    [fromId, toId],
  );
  await tx.query(
    `update ticket_participants kept set gets_replies = false from ticket_participants moved
     where ${isSamePerson} and moved.gets_replies and moved.place ->> 'kind' = 'direct' and kept.conversation_id <> moved.conversation_id`,
    [fromId, toId],
  );
  await tx.query(
    `update ticket_participants kept set carried_to = coalesce(kept.carried_to, moved.carried_to),
       gets_replies = kept.gets_replies and moved.carried_to is null,
       is_only_carried = kept.is_only_carried and moved.is_only_carried
     from ticket_participants moved where ${isSamePerson} and kept.conversation_id = moved.conversation_id`,
    [fromId, toId],
  );
  await tx.query(
    `delete from ticket_participants moved using ticket_participants kept
     where ${isSamePerson} and kept.conversation_id = moved.conversation_id`,
    [fromId, toId],
  );
  await tx.query(
    `update ticket_participants moved set ticket_id = $2, delivery = null,
       gets_replies = gets_replies and not exists (select from ticket_participants kept where ${isSamePerson} and kept.gets_replies)
     where ticket_id = $1`,
    [fromId, toId],
  );
}
