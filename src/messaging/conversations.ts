import type { Intent } from "../domain/intent.ts";
import type { IncomingMessage, Place } from "../domain/message.ts";
import { conversationKey } from "../domain/message.ts";
import type { Address } from "../domain/people.ts";
import type { TurnMessage } from "../domain/turn.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import { maybeOne, one } from "../infra/postgres/database.ts";

// What others need to know of a conversation, to decide where a message belongs and whether the bot speaks.

export interface ConversationRef {
  id: string;
  startedBy: Address;
}

export function conversationAt(sql: Sql, place: Place): Promise<ConversationRef | null> {
  return maybeOne<ConversationRef>(
    sql,
    `select id, started_by as "startedBy" from conversations where key = $1`,
    [conversationKey(place)],
  );
}

/** The id of the place's conversation, which is begun if need be. */
export async function ensureConversation(sql: Sql, place: Place, startedBy: Address): Promise<string> {
  const find = (): Promise<{ id: string } | null> =>
    maybeOne(
      sql,
      `with made as (
         insert into conversations (key, platform, started_by) values ($1, $2, $3) on conflict (key) do nothing returning id
       ) select id from made union all select id from conversations where key = $1`,
      [conversationKey(place), place.platform, startedBy],
    );
  // A statement cannot see the row that another message added while it ran.
  return ((await find()) ?? ((await find()) as { id: string })).id;
}

/** As SQL: the language of the conversation whose id that expression gives. */
export function languageOfConversation(id: string): string {
  return `(select language from conversations where id = ${id})`;
}

export async function languageIn(sql: Sql, id: string | null): Promise<string | null> {
  const query = `select ${languageOfConversation("$1")} as language`;
  return (await one<{ language: string | null }>(sql, query, [id])).language;
}

export interface ThreadStart {
  conversationId: string;
  place: Place;
  isPending: boolean;
  isLeadIn: boolean;
  isOnlyFiles: boolean;
  isOverheard: boolean;
  mentionsBot: boolean;
  /** How long before the new message it was written. */
  ageMs: number;
}

/** The top-level messages that this message's sender wrote in its channel within `withinMs` before it, latest first. */
export async function threadsJustStarted(
  sql: Sql,
  { sender, place, sentAt }: IncomingMessage,
  withinMs: number,
): Promise<ThreadStart[]> {
  const { rows } = await sql.query<ThreadStart>(
    `select conversation_id as "conversationId", place, status = 'pending' as "isPending", is_lead_in as "isLeadIn",
            content ? 'files' and content ->> 'text' = '' as "isOnlyFiles", is_overheard as "isOverheard", addressee = 'bot' as "mentionsBot",
            extract(epoch from $3 - sent_at)::float * 1000 as "ageMs"
     from inbox
     where sender = $1 and starts_thread and conversation_id is not null and place ->> 'channel' = $2
       and received_at > now() - interval '1 hour' and $3 between sent_at and sent_at + $4 * interval '1 ms'
     order by id desc limit 50`,
    [sender, place.channel, sentAt, withinMs],
  );
  return rows;
}

export async function hasJustAddressedBot(
  sql: Sql,
  conversationId: string,
  sender: Address,
): Promise<boolean> {
  const query = `select from inbox where conversation_id = $1 and sender = $2 and addressee = 'bot'
    and received_at > now() - interval '5 minutes' limit 1`;
  return (await maybeOne(sql, query, [conversationId, sender])) !== null;
}

/** What the bot has taken this sender's messages for, since a time. */
export async function intentsOfTurns(
  sql: Sql,
  conversationId: string,
  sender: Address,
  since: Date,
): Promise<Intent[]> {
  const { rows } = await sql.query<{ intent: Intent }>(
    `select distinct jsonb_array_elements_text(report -> 'intents') as intent from turns t
     where conversation_id = $1 and created_at > $3 and exists (select from inbox where turn_id = t.id and sender = $2)`,
    [conversationId, sender, since],
  );
  return rows.map(({ intent }) => intent);
}

/** A turn's commit locks the conversation first too, so one of the two sees the other. */
export async function lockConversation(tx: Transaction, id: string): Promise<void> {
  await tx.query("select from conversations where id = $1 for no key update", [id]);
}

/** Notes that staff have written in a conversation which has no ticket to claim. */
export async function markTakenOver(sql: Sql, id: string, forMs: number): Promise<void> {
  await sql.query(
    "update conversations set taken_at = now(), taken_until = now() + $2 * interval '1 ms' where id = $1",
    [id, forMs],
  );
}

/** When staff last did so. Null if that has lapsed, or been ended. */
export async function takenOverAt(sql: Sql, id: string): Promise<Date | null> {
  const query = "select taken_at from conversations where id = $1 and taken_until > now()";
  return (await maybeOne<{ taken_at: Date | null }>(sql, query, [id]))?.taken_at ?? null;
}

/** False when there was no takeover. */
export async function endTakeover(sql: Sql, id: string): Promise<boolean> {
  const query = "update conversations set taken_at = null where id = $1 and taken_at is not null";
  return Boolean((await sql.query(query, [id])).rowCount);
}

/** What one person last wrote in these conversations and the bot took up, oldest first. */
export async function lastWordsOf(
  sql: Sql,
  sender: Address,
  conversationIds: string[],
  count: number,
): Promise<string[]> {
  const { rows } = await sql.query<{ text: string }>(
    `select content ->> 'text' as text from inbox where conversation_id = any($1) and sender = $2 and reason is null
     order by id desc limit $3`,
    [conversationIds, sender, count],
  );
  return rows.map(({ text }) => text).reverse();
}

/** False while all that was said in it was overheard, and the desk has posted nothing there. */
export async function isFollowed(sql: Sql, conversationId: string): Promise<boolean> {
  const query = `select exists (select from inbox where conversation_id = $1 and not is_overheard)
    or exists (select from outbox where conversation_id = $1 and kind = 'notice') as "isFollowed"`;
  return (await one<{ isFollowed: boolean }>(sql, query, [conversationId])).isFollowed;
}

/** The message just before a turn's own. */
export interface Before {
  text: string;
  /** Someone else wrote it, and not to a third person. */
  isToWriter: boolean;
}

export interface Neighbours {
  before: Before | null;
  /** Why each message since has been left unanswered, unless it was for a named person. */
  reasonsSince: string[];
}

export function neighboursOf(sql: Sql, { conversationId, turnId, caller }: TurnMessage): Promise<Neighbours> {
  return one<Neighbours>(
    sql,
    `with own as (select min(id) as id from inbox where turn_id = $2)
     select (select json_build_object('text', content ->> 'text', 'isToWriter',
                      sender <> $3 and (addressee <> 'colleague' or coalesce(content -> 'mentions' ? $3, false)))
             from inbox where conversation_id = $1 and id < (table own) order by id desc limit 1) as before,
            array(select reason from inbox
                  where conversation_id = $1 and id > (table own) and reason is not null and addressee <> 'colleague') as "reasonsSince"`,
    [conversationId, turnId, caller.person.id],
  );
}
