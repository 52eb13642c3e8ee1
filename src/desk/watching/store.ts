import type { Intent } from "../../domain/intent.ts";
import type { Place } from "../../domain/message.ts";
import { channelOf } from "../../domain/message.ts";
import type { Address, Person } from "../../domain/people.ts";
import type { Priority } from "../../domain/records.ts";
import type { HandoffReason } from "../../domain/turn.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { maybeOne, one } from "../../infra/postgres/database.ts";
import type { Actor, ChatContext } from "../../tickets/actor.ts";

// The messages of customers that have had no answer.

/** What the local reader made of a message. It is kept, so that the timer needs no reader. */
export interface WatchReading {
  topic: string | null;
  intents: Intent[];
  priority: Priority;
  /** Why its ticket calls the leads, if it does. */
  reason: HandoffReason | null;
}

export interface Watch {
  id: string;
  conversationId: string;
  turnId: string;
  actor: Actor & { person: Person; chat: ChatContext };
  words: string;
  mentions: Address[];
  reading: WatchReading;
  /** The bot has replied, but with nothing that settles it. */
  hadReply: boolean;
  /** The answer that waits for staff to send it. */
  draftPostId: string | null;
}

const COLUMNS = `id, conversation_id as "conversationId", turn_id as "turnId", actor, words, mentions, reading, had_reply as "hadReply", draft_post_id as "draftPostId"`;

export async function insertWatch(sql: Sql, watch: Omit<Watch, "id">): Promise<string> {
  const { conversationId, actor, words, mentions, reading, hadReply, draftPostId } = watch;
  const { id } = await one<{ id: string }>(
    sql,
    `insert into watches (conversation_id, channel, asker, actor, words, mentions, reading, had_reply, draft_post_id, turn_id)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) returning id`,
    [
      conversationId,
      channelOf(actor.chat.place),
      actor.person.id,
      actor,
      words,
      mentions,
      reading,
      hadReply,
      draftPostId,
      watch.turnId,
    ],
  );
  return id;
}

export function readWatch(sql: Sql, id: string): Promise<Watch | null> {
  return maybeOne<Watch>(sql, `select ${COLUMNS} from watches where id = $1`, [id]);
}

/** Oldest first. */
export async function watchesIn(sql: Sql, place: Place): Promise<Watch[]> {
  return (
    await sql.query<Watch>(`select ${COLUMNS} from watches where channel = $1 order by id`, [
      channelOf(place),
    ])
  ).rows;
}

/** Oldest first. */
export async function watchesOf(sql: Sql, conversationId: string, asker: Person): Promise<Watch[]> {
  const query = `select ${COLUMNS} from watches where conversation_id = $1 and asker = $2 order by id`;
  return (await sql.query<Watch>(query, [conversationId, asker.id])).rows;
}

/** Their timers stay, and do nothing. */
export async function endWatches(sql: Sql, watches: Watch[]): Promise<void> {
  if (watches.length > 0)
    await sql.query("delete from watches where id = any($1)", [watches.map(({ id }) => id)]);
}

/** For a message that its writer has deleted. */
export async function endWatchOfTurn(sql: Sql, turnId: string): Promise<void> {
  await sql.query("delete from watches where turn_id = $1", [turnId]);
}

export async function countWatches(sql: Sql): Promise<number> {
  return (
    await one<{ count: number }>(sql, "select count(distinct (conversation_id, asker))::int from watches")
  ).count;
}
