import type { Place } from "../../domain/message.ts";
import type { Brief } from "../../domain/turn.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import { maybeOne, one } from "../../infra/postgres/database.ts";
import { cardPostsAt, problemOfPost } from "../../messaging/outbox/card-posts.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import type { CardRoute } from "../policy/rules.ts";

/** Where a ticket is shown to staff. All that it says of the ticket is read from the ticket. */
export interface Card extends CardRoute {
  id: string;
  ticketId: number;
  /** Null with no triage channel, and once retention has removed the post. */
  postId: string | null;
  /** To the conversation. */
  url: string | null;
  /** The words that escalated it, and what the bot had tried. */
  request: string;
  tried: string;
  brief: Brief | null;
}

const COLUMNS = `id, ticket_id as "ticketId", channel, post_id as "postId", leads, url, request, tried, brief`;

export function cardOf(sql: Sql, ticketId: number): Promise<Card | null> {
  return maybeOne<Card>(sql, `select ${COLUMNS} from cards where ticket_id = $1 and is_current`, [ticketId]);
}

export async function cardsOf(sql: Sql, tickets: TicketState[]): Promise<Map<number, Card>> {
  const { rows } = await sql.query<Card>(
    `select ${COLUMNS} from cards where ticket_id = any($1) and is_current`,
    [tickets.map(({ id }) => id)],
  );
  return new Map(rows.map((card) => [card.ticketId, card]));
}

export async function ticketOfPosts(sql: Sql, postIds: string[]): Promise<number | null> {
  const query = "select ticket_id from cards where post_id = any($1) order by id desc limit 1";
  return (await maybeOne<{ ticket_id: number }>(sql, query, [postIds]))?.ticket_id ?? null;
}

/** It takes the place of the ticket's earlier card, if there is one. */
export async function insertCard(
  tx: Transaction,
  ticketId: number,
  { channel, leads }: CardRoute,
): Promise<Card> {
  await tx.query("update cards set is_current = false where ticket_id = $1 and is_current", [ticketId]);
  return one<Card>(
    tx,
    `insert into cards (ticket_id, channel, leads) values ($1, $2, $3) returning ${COLUMNS}`,
    [ticketId, channel, leads],
  );
}

export async function saveCard(tx: Transaction, card: Card): Promise<void> {
  const { id, channel, postId, leads, url, request, tried, brief } = card;
  await tx.query(
    "update cards set channel = $2, post_id = $3, leads = $4, url = $5, request = $6, tried = $7, brief = $8 where id = $1",
    [id, channel, postId, leads, url, request, tried, brief],
  );
}

/** Why the latest card did not reach its channel, or null if it did. */
export async function latestCardProblem(sql: Sql): Promise<string | null> {
  const query = "select post_id from cards where post_id is not null order by id desc limit 1";
  const latest = await maybeOne<{ post_id: string }>(sql, query);
  return latest && problemOfPost(sql, latest.post_id);
}

/** Null unless the place is a card's thread. */
export async function ticketOfCard(sql: Sql, place: Place): Promise<number | null> {
  return place.thread === null ? null : ticketOfPosts(sql, await cardPostsAt(sql, place));
}

export async function cardsWithPosts(sql: Sql, postIds: string[]): Promise<Card[]> {
  return (
    await sql.query<Card>(`select ${COLUMNS} from cards where post_id = any($1) and is_current`, [postIds])
  ).rows;
}
