import { TERMINAL } from "../domain/adapter.ts";
import { UUID } from "../domain/ids.ts";
import type { Content } from "../domain/message.ts";
import type { Address, Person } from "../domain/people.ts";
import type { Reply } from "../domain/reply.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";
import type { TurnReport } from "./turns/store.ts";

export interface ConversationSummary {
  id: string;
  key: string;
  startedBy: string;
  lastAt: Date;
  text: string;
}

/** A message with all that is recorded of its turn. */
export interface PastMessage {
  at: Date;
  sender: string;
  content: Content;
  status: string;
  reason: string | null;
  traceId: string | null;
  attempts: number | null;
  error: string | null;
  report: TurnReport | null;
  reply: Reply | null;
  replyStatus: string | null;
}

/**
 * In SQL: `reader` may open the conversation `c`. A colleague's direct chat can hold what only leads may see. It is known
 * by its audience, or in what release 0.1.0 stored, by a turn's report.
 */
export function isOpenTo(reader: string): string {
  return `(${reader}::text is null or c.started_by = ${reader} or not exists (
    select from turns join inbox said on said.turn_id = turns.id
    where turns.conversation_id = c.id and report -> 'fromStaff' = 'true' and said.place ->> 'kind' = 'direct'
  ) and not exists (
    select from inbox said where said.conversation_id = c.id and audience in ('lead@private', 'staff@private')))`;
}

/** Null for someone who may read everything: a lead, or whoever runs a command. */
export function limitedReader(person: Person | null): Address | null {
  return person && person.role !== "lead" ? person.id : null;
}

export async function mayRead(sql: Sql, person: Person, conversationId: string): Promise<boolean> {
  const query = `select from conversations c where id = $1 and ${isOpenTo("$2")}`;
  return (await maybeOne(sql, query, [conversationId, limitedReader(person)])) !== null;
}

/** With `words`, only those in which someone wrote them, or whose writer's address holds them. */
export async function recentConversations(
  sql: Sql,
  limit: number,
  words = "",
  reader: Person | null = null,
): Promise<ConversationSummary[]> {
  const { rows } = await sql.query<ConversationSummary>({
    text: `select c.id, c.key, started_by as "startedBy", max(received_at) as "lastAt", (array_agg(text order by received_at desc))[1] as text
           from (select conversation_id, received_at, content ->> 'text' as text from inbox
                 where conversation_id is not null and position(lower($2) in lower(concat(sender, ' ', content ->> 'text'))) > 0
                 order by id desc limit 50 * $1) latest
           join conversations c on c.id = conversation_id where ${isOpenTo("$3")} group by c.id order by 4 desc limit $1`,
    values: [limit, words, limitedReader(reader)],
  });
  return rows;
}

/** `name` is a conversation's id or key, a terminal thread's name, or a trace id from the log. */
export async function conversationNamed(sql: Sql, name: string): Promise<string | null> {
  const found = await maybeOne<{ id: string }>(
    sql,
    `select id from conversations where id = $2::uuid or key = $1 or platform = '${TERMINAL}' and right(key, length($1) + 1) = '/' || $1
     union all select conversation_id from inbox where $3 and starts_with(trace, $1) and conversation_id is not null
     limit 1`,
    [name, UUID.test(name) ? name : null, /^[\da-f]{32}$/.test(name)],
  );
  return found?.id ?? null;
}

/** The latest messages of a conversation, oldest first. */
export async function historyOf(sql: Sql, conversationId: string, limit: number): Promise<PastMessage[]> {
  const { rows } = await sql.query<PastMessage>(
    `select received_at as at, sender, content, i.status, reason, split_part(i.trace, '-', 1) as "traceId", attempts,
            t.last_error as error, report, body as reply, o.status as "replyStatus"
     from inbox i
     left join turns t on t.id = turn_id and not exists (select from inbox later where later.turn_id = t.id and later.id > i.id)
     left join outbox o on o.id = (report ->> 'replyId')::bigint
     where i.conversation_id = $1 order by i.id desc limit $2`,
    [conversationId, limit],
  );
  return rows.reverse();
}
