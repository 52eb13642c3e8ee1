import type { Place } from "../domain/message.ts";
import type { Address } from "../domain/people.ts";
import type { Reply } from "../domain/reply.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";
import type { History } from "../infra/postgres/earlier-database.ts";
import { Conditions } from "../infra/postgres/listing.ts";

// What was asked in conversations, for a replay.

/** A message that needs no earlier one to be understood. */
export interface Opener {
  messageId: string;
  turnId: string;
  conversationId: string;
  sender: Address;
  place: Place;
  /** Its `readersKey`. Release 0.1.0 kept none. */
  audience: string | null;
  text: string;
  at: Date;
}

/** A direct or group chat has no threads. After so long a silence, what is written there is a new matter. */
const PAUSE = "interval '6 hours'";

function isRequest(message: string, turn: string): string {
  return `${turn}.report ->> 'fromStaff' = 'false' and not ${turn}.report -> 'intents' <@ '["small_talk"]'
    and not ${message}.content ? 'press'`;
}

/** A turn's last message stands for the turn, whose others only led up to it. */
const OPENERS = `
  select i.id as "messageId", t.id as "turnId", i.conversation_id as "conversationId", sender, place, audience,
         (select string_agg(content ->> 'text', chr(10) order by id) from inbox where turn_id = t.id) as text,
         (select min(received_at) from inbox where turn_id = t.id) as at
  from inbox i join turns t on t.id = i.turn_id
  where ${isRequest("i", "t")} and content ->> 'text' <> ''
    and not exists (select from inbox where turn_id = t.id and id > i.id)
    and not exists (
      select from inbox e join turns et on et.id = e.turn_id
      where e.conversation_id = i.conversation_id and e.id < i.id and et.id <> t.id and e.sender = i.sender
        and ${isRequest("e", "et")} and (i.place ->> 'kind' = 'channel' or e.received_at > i.received_at - ${PAUSE}))`;

export interface OpenerFilter {
  since?: Date | undefined;
  before?: Date | undefined;
  conversationId?: string;
  sender?: Address;
  limit: number;
}

/** Those of customers and guests that the bot dealt with, newest first. */
export async function pastOpeners(sql: Sql, filter: OpenerFilter): Promise<Opener[]> {
  const where = new Conditions()
    .add("i.received_at >= ?", filter.since)
    .add("i.received_at < ?", filter.before)
    .add("i.conversation_id = ?", filter.conversationId)
    .add("i.sender = ?", filter.sender);
  const { rows } = await sql.query<Opener>({
    text: `${OPENERS} and ${where} order by i.id desc limit $${where.values.length + 1}`,
    values: [...where.values, filter.limit],
  });
  return rows;
}

/** As it was delivered, with the part that went privately. A turn's posts share their `created_at`. */
export async function repliesOfTurn(sql: Sql, turnId: string): Promise<Reply> {
  const { rows } = await sql.query<{ body: Reply }>(
    `select post.body from turns t join outbox reply on reply.id = (report ->> 'replyId')::bigint
     join outbox post on post.conversation_id = t.conversation_id and post.created_at = reply.created_at
     where t.id = $1 and post.kind = 'reply' and post.status = 'sent' order by post.id`,
    [turnId],
  );
  return rows.flatMap(({ body }) => body);
}

/** The first words after an opener that were left alone for this reason, before its writer opens another matter. */
export async function firstSilentAfter(sql: Sql, opener: Opener, reason: string): Promise<string | null> {
  const found = await maybeOne<{ text: string }>(
    sql,
    `select content ->> 'text' as text from inbox
     where conversation_id = $1 and id > $2 and reason = $3 and id <= all (
       select "messageId" from (${OPENERS} and i.conversation_id = $1 and i.id > $2) later)
     order by id limit 1`,
    [opener.conversationId, opener.messageId, reason],
  );
  return found?.text ?? null;
}

/** A moment hides the conversation of its `conversationId`. */
export const CONVERSATION_HISTORY: History = {
  name: "conversations",
  isHidden: (moment) => `coalesce(t.id::text = ${moment} ->> 'conversationId', false)`,
};
