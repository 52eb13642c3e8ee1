import { UUID } from "../domain/ids.ts";
import type { Place } from "../domain/message.ts";
import type { Address, Person } from "../domain/people.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { PageOf, PageWanted, Sought, Values } from "../infra/postgres/search.ts";
import { pageOf } from "../infra/postgres/search.ts";
import { isOpenTo, limitedReader } from "./history.ts";

// The pieces of SQL that find conversations, each a select of their ids, and a page of what they find.

export interface ConversationHit {
  id: string;
  key: string;
  startedBy: Address;
  startedAt: Date;
  lastAt: Date;
  rank: number;
  /** Null when none of its messages is kept. */
  place: Place | null;
  /** The message that has the words sought, or else the latest. */
  said: { author: Address; text: string; at: string } | null;
}

/** Finding when each was last written in costs a look-up, so more than this are ordered by when they began. */
const MOST_ORDERED_BY_ACTIVITY = 10_000;
/** Only so many of a conversation's messages are read for a quotation. */
const MESSAGES_QUOTED_FROM = 200;

const LAST_AT = `(select received_at from inbox where conversation_id = found.id order by inbox.id desc limit 1)`;

/** Messages that still wait are not in the index. They are few. */
export function conversationsWithWords(term: string): string {
  const matches = `conversation_id is not null and search_words(content ->> 'text') @@ ${term}`;
  return `select conversation_id from inbox where status <> 'pending' and ${matches}
    union all select conversation_id from inbox where status = 'pending' and ${matches}`;
}

/** `addresses` is a select of people and channels. A conversation is theirs if they began it, or it took place there. */
export function conversationsAt(addresses: string): string {
  return `select id from conversations where started_by in (${addresses})
    union all select id from conversations where split_part(key, '/', 1) in (${addresses})`;
}

/** By their id or key, their channel, or anyone who wrote in them. */
export function conversationsNamed(values: Values, { text, addresses }: Sought): string {
  const named = values.add(addresses, "text[]");
  return `select id from conversations where id = ${values.add(UUID.test(text) ? text : null, "uuid")} or key = any(${named})
    union all ${conversationsAt(`select unnest(${named})`)}
    union all select conversation_id from inbox where sender = any(${named})`;
}

export const ALL_CONVERSATIONS = "select id from conversations";

export interface ConversationSearch {
  /** Selects of ids, best first. */
  ranks: string[];
  reader: Person;
  /** Chooses the message that is quoted. */
  sought?: Sought;
}

/** It leaves out those that the reader may not open. */
export function pageOfConversations(
  sql: Sql,
  values: Values,
  { ranks, reader, sought }: ConversationSearch,
  wanted: PageWanted,
): Promise<PageOf<ConversationHit>> {
  const hits = ranks
    .map((ids, rank) => `select id, ${rank} as rank from (${ids}) hit (id)`)
    .join(" union all ");
  const found = `select id, rank, created_at
    from conversations c join (select id, min(rank) as rank from (${hits}) hits group by id) ranked using (id)
    where ${isOpenTo(values.add(limitedReader(reader), "text"))}`;
  const orderBy = `rank, coalesce(case when total <= ${MOST_ORDERED_BY_ACTIVITY} then ${LAST_AT} end, created_at) desc, id`;
  const terms = sought?.terms.length ? [sought.all, sought.terms.join(" | ")] : [];
  const bestFirst = terms.map((term) => `search_words(text) @@ ${values.query(term)} desc,`).join(" ");
  const details = `select c.id, c.key, started_by as "startedBy", c.created_at as "startedAt", page.total, page.rank,
      latest.place, coalesce(latest.received_at, c.created_at) as "lastAt",
      (select jsonb_build_object('author', sender, 'text', text, 'at', received_at)
       from (select id, sender, content ->> 'text' as text, received_at from inbox
             where conversation_id = c.id and content ->> 'text' <> '' order by id desc limit ${MESSAGES_QUOTED_FROM}) said
       order by ${bestFirst} id desc limit 1) as said
    from page join conversations c using (id)
    left join lateral (select place, received_at from inbox where conversation_id = c.id order by id desc limit 1) latest on true`;
  return pageOf(sql, values, { found, orderBy, details }, wanted);
}
