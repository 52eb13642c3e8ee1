import type { ActType } from "../domain/acts.ts";
import type { Place } from "../domain/message.ts";
import type { Address } from "../domain/people.ts";
import type { Reply } from "../domain/reply.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";

// Messages with the bot's replies to them, for a lead who wants to save a better answer.

const MOST_READ = 40;

export interface Exchange {
  sender: Address;
  place: Place;
  text: string;
  markdown: string | null;
  at: Date;
  /** Why it got no answer. */
  reason: string | null;
  turnId: string | null;
  acts: ActType[];
  sources: string[];
  tickets: number[];
  reply: Reply | null;
}

/** Where in a conversation something was said. */
export interface Moment {
  conversationId: string;
  /** As text, which keeps its microseconds. Null for now. */
  at: string | null;
}

/** The typed messages up to that moment, the latest first. */
export async function exchangesUpTo(sql: Sql, { conversationId, at }: Moment): Promise<Exchange[]> {
  const { rows } = await sql.query<Exchange>(
    `select sender, place, content ->> 'text' as text, content ->> 'markdown' as markdown, received_at as at, reason,
            turn_id as "turnId", coalesce(report -> 'acts', '[]') as acts, coalesce(report -> 'sources', '[]') as sources,
            coalesce(report -> 'tickets', '[]') as tickets, reply.body as reply
     from inbox i left join turns t on t.id = turn_id left join outbox reply on reply.id = (report ->> 'replyId')::bigint
     where i.conversation_id = $1 and received_at <= coalesce($2::timestamptz, 'infinity')
       and not content ? 'press' and content ->> 'text' <> ''
     order by i.id desc limit ${MOST_READ}`,
    [conversationId, at],
  );
  return rows;
}

const END_OF_TURN = "(select max(received_at) from inbox where turn_id = t.id)::text";

export function momentOfTurn(sql: Sql, turnId: string): Promise<Moment | null> {
  const query = `select conversation_id as "conversationId", ${END_OF_TURN} as at from turns t where id = $1`;
  return maybeOne<Moment>(sql, query, [turnId]);
}

export function momentOfMessage(sql: Sql, id: string): Promise<Moment | null> {
  const query = `select conversation_id as "conversationId", received_at::text as at from inbox
    where id = $1 and conversation_id is not null`;
  return maybeOne<Moment>(sql, query, [id]);
}

export interface Posted extends Moment {
  body: Reply;
  /** Set for a reply from staff. */
  writer: Address | null;
}

/** The moment of the bot's reply is that of the message which it answers, since others may have come in between. */
export function postedAs(sql: Sql, postId: string): Promise<Posted | null> {
  return maybeOne<Posted>(
    sql,
    `select conversation_id as "conversationId", body, delivery_ref #>> '{reply,writer}' as writer, coalesce(
       (select ${END_OF_TURN} from turns t
        where t.conversation_id = o.conversation_id and report ->> 'replyId' = o.id::text limit 1),
       created_at::text) as at
     from outbox o where id = $1 and conversation_id is not null and kind in ('reply', 'notice')`,
    [postId],
  );
}
