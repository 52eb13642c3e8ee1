import type { Address } from "../domain/people.ts";
import type { Reply } from "../domain/reply.ts";
import type { TraceStep } from "../domain/turn.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { Position, Slice } from "../infra/postgres/positions.ts";
import { latestBefore, positionColumn, sliceValues } from "../infra/postgres/positions.ts";
import { DELIVERED_IN_PLACE, WAS_SAID } from "./transcript.ts";

// Parts of several conversations' transcripts, read as one.

/** In a chat with no threads, a longer silence ends one talk and begins another. */
const LONGEST_PAUSE = "interval '30 minutes'";
const MOST_LEADING_MESSAGES = 20;
const MOST_NEARBY_MESSAGES = 40;

/** The times at which each conversation is read, as a `tstzmultirange`. */
export type Excerpt = { id: string; times: string }[];

export interface ExcerptRequest {
  /** Each is read from its first message of `turnIds`, or else its last before `openedAt`, with the talk that led up to that. */
  conversations: { id: string; openedAt: string; notBefore: string | null }[];
  turnIds: string[];
  /** After that message, only these times are read. */
  spans: string;
}

export async function excerptOf(
  sql: Sql,
  { conversations, turnIds, spans }: ExcerptRequest,
): Promise<Excerpt> {
  if (conversations.length === 0) return [];
  const { rows } = await sql.query<Excerpt[number]>({
    text: `
      with firsts as (select conversation_id, min(received_at) as at from inbox where turn_id = any($2) group by 1)
      select c.id, (tstzmultirange(tstzrange(began, first.at, '[]')) + $3::tstzmultirange * tstzmultirange(tstzrange(first.at, null)))::text as times
      from jsonb_to_recordset($1) as c (id uuid, "openedAt" timestamptz, "notBefore" timestamptz),
      lateral (select coalesce(
        (select at from firsts where conversation_id = c.id),
        (select max(received_at) from inbox
         where conversation_id = c.id and received_at <= "openedAt" and received_at > coalesce("notBefore", '-infinity')),
        "openedAt") as at) first,
      lateral (
        select coalesce(max(received_at) filter (where follows_pause), min(received_at), first.at) as began from (
          select received_at, place ->> 'kind' <> 'channel' and received_at - lag(received_at) over (order by id) > ${LONGEST_PAUSE} as follows_pause
          from (select id, received_at, place from inbox
                where conversation_id = c.id and received_at <= first.at and received_at > coalesce("notBefore", '-infinity')
                order by id desc limit ${MOST_LEADING_MESSAGES}) latest
        ) led_up) talk`,
    values: [JSON.stringify(conversations), turnIds, spans],
  });
  return rows;
}

/** In SQL: the messages `i` of the excerpt in this parameter. */
function messagesOf(excerpt: string): string {
  return `jsonb_to_recordset(${excerpt}) as part (id uuid, times tstzmultirange)
    join inbox i on i.conversation_id = part.id and received_at <@ times and ${WAS_SAID}`;
}

export interface SaidMessage {
  position: Position;
  conversationId: string;
  turnId: string | null;
  sender: Address;
  text: string;
  /** Of the button, if it is a press. */
  label: string | null;
}

/** Of the message `said`: the label of the button that it pressed, if the button's post is still kept. */
export const LABEL_OF_PRESS = `case when said.content ? 'press' then (
  select button ->> 'label' from outbox asked, jsonb_path_query(asked.body, '$[*].buttons[*]') button
  where asked.conversation_id = said.conversation_id and button -> 'press' = said.content -> 'press'
  order by asked.id desc limit 1) end`;

/** Of the message `said`: it is the copy that is made of a marked message, and stands beside the message itself. */
const IS_COPY = `exists (
  select from inbox where key = said.content -> 'raised' ->> 'messageKey' and conversation_id = said.conversation_id)`;

/** Texts are cut to `length`, and a copy has none. */
export async function messagesBefore(
  sql: Sql,
  excerpt: Excerpt,
  slice: Slice,
  length: number,
): Promise<SaidMessage[]> {
  if (excerpt.length === 0) return [];
  const { rows } = await sql.query<SaidMessage>({
    text: `
      select ${positionColumn("received_at", "m", "id")}, conversation_id as "conversationId", turn_id as "turnId", sender,
             case when ${IS_COPY} then '' else left(content ->> 'text', $6) end as text,
             ${LABEL_OF_PRESS} as label
      from (select i.* from ${messagesOf("$5")} where ${latestBefore("received_at", "m", "i.id")}) said`,
    values: [...sliceValues(slice), JSON.stringify(excerpt), length],
  });
  return rows;
}

export interface SaidPost {
  position: Position;
  isNotice: boolean;
  /** As text, which keeps its microseconds. */
  writtenAt: string;
  body: Reply;
  fileId: string | null;
  turnId: string | null;
  trace: TraceStep[] | null;
}

/** What the bot said. A notice whose delivery is followed, such as a reply from staff, is its sender's to show. */
export async function postsBefore(sql: Sql, excerpt: Excerpt, slice: Slice): Promise<SaidPost[]> {
  if (excerpt.length === 0) return [];
  const { rows } = await sql.query<SaidPost>({
    text: `
      with said as (
        select o.* from jsonb_to_recordset($5) as part (id uuid, times tstzmultirange)
        join outbox o on o.conversation_id = part.id and created_at <@ times
        where ${DELIVERED_IN_PLACE} and (delivery_ref is null or kind = 'reply') and ${latestBefore("finished_at", "p", "o.id")}
      ), answered as materialized (
        select id, report ->> 'replyId' as reply_id, report -> 'trace' as trace from turns
        where conversation_id in (select conversation_id from said) and report ->> 'replyId' = any(array(select id::text from said))
      )
      select ${positionColumn("finished_at", "p", "said.id")}, kind = 'notice' as "isNotice", created_at::text as "writtenAt",
             body, file_id as "fileId", answered.id as "turnId", answered.trace
      from said left join answered on reply_id = said.id::text`,
    values: [...sliceValues(slice), JSON.stringify(excerpt)],
  });
  return rows;
}

/** Those of these turns in which the graph did not run, as for a command or a press. Their reports lack `fromStaff`. */
export async function commandsAmong(sql: Sql, turnIds: string[]): Promise<string[]> {
  const { rows } = await sql.query<{ id: string }>(
    "select id from turns where id = any($1) and report -> 'fromStaff' is null",
    [turnIds],
  );
  return rows.map(({ id }) => id);
}

export interface Quotation {
  key: string;
  sender: Address | null;
  turnId: string | null;
  text: string;
  at: Date;
}

/** The keys of those that the excerpt has: as a message of that turn, or else in what their sender had just written. */
export async function quotedIn(sql: Sql, excerpt: Excerpt, quotations: Quotation[]): Promise<Set<string>> {
  if (excerpt.length === 0 || quotations.length === 0) return new Set();
  const { rows } = await sql.query<{ key: string }>({
    text: `
      select q.key from jsonb_to_recordset($2) as q (key text, sender text, "turnId" uuid, text text, at timestamptz)
      where exists (select from ${messagesOf("$1")} where turn_id = "turnId" and not content ? 'press')
         or "turnId" is null and exists (
           select from ${messagesOf("$1")}
           where i.sender = q.sender and received_at between at - ${LONGEST_PAUSE} and at + interval '1 ms'
             and position(q.text in content ->> 'text') > 0)`,
    values: [JSON.stringify(excerpt), JSON.stringify(quotations)],
  });
  return new Set(rows.map(({ key }) => key));
}

/** What someone wrote in the excerpt around this time. */
export async function wordsNear(
  sql: Sql,
  excerpt: Excerpt,
  sender: Address,
  at: Date,
): Promise<{ text: string; isEarlier: boolean }[]> {
  if (excerpt.length === 0) return [];
  const { rows } = await sql.query<{ text: string; isEarlier: boolean }>(
    `select content ->> 'text' as text, received_at <= $3::timestamptz + interval '1 ms' as "isEarlier" from ${messagesOf("$1")}
     where sender = $2 order by abs(extract(epoch from received_at - $3)) limit ${MOST_NEARBY_MESSAGES}`,
    [JSON.stringify(excerpt), sender, at],
  );
  return rows;
}
