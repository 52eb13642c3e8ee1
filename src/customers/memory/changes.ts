import { Refused } from "../../domain/errors.ts";
import type { ItemName, Memorable } from "../../domain/memory.ts";
import type { Place } from "../../domain/message.ts";
import { audienceKey, filedUnder, type Person } from "../../domain/people.ts";
import { cleanJson } from "../../domain/text.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import { maybeOne, one, type Sql } from "../../infra/postgres/database.ts";

const NOTE_LENGTH = 500;
const MOST_NOTES = 50;

export interface NewNote {
  customerId: number;
  text: string;
  author: Person;
  /** Null for the console. */
  place: Place | null;
}

/** The same words are pinned once. A refusal is thrown. */
export async function insertNote(sql: Sql, { customerId, text, author, place }: NewNote): Promise<ItemName> {
  if (!text) throw new Refused("A note needs some words.");
  if (text.length > NOTE_LENGTH)
    throw new Refused(`A note can have ${NOTE_LENGTH} characters at most, so this one is not pinned.`);
  if (!(await maybeOne(sql, "select from customers where id = $1::bigint for no key update", [customerId])))
    throw new Refused(`There is no customer ${customerId}.`);
  const { count, same } = await one<{ count: number; same: string | null }>(
    sql,
    "select count(*)::int, min(id) filter (where text = $2) as same from account_notes where customer_id = $1",
    [customerId, text],
  );
  if (same) return { kind: "note", id: same };
  if (count >= MOST_NOTES)
    throw new Refused(
      `An account can have ${MOST_NOTES} notes, so this one is not pinned. Delete one first.`,
    );
  const { id } = await one<{ id: string }>(
    sql,
    "insert into account_notes (customer_id, author, author_name, place, text) values ($1, $2, $3, $4, $5) returning id",
    [customerId, author.id, author.name, place, text],
  );
  return { kind: "note", id };
}

/** An answer that went privately makes the whole item private. */
export async function insertTurn(
  sql: Sql,
  { turnId, caller: { person, audience }, place }: TurnMessage,
  memorable: Memorable,
  answer: { postId: string | null; wentPrivately: boolean },
): Promise<void> {
  const isFinding = memorable.kind === "finding";
  await sql.query(
    `insert into remembered_turns (turn_id, kind, customer_id, person, person_name, place, audience, topic, post_id, report)
     select $1, $2, $3, $4, $5, $6, $7, $8, $9, $10
     where $3::int is null or exists (select from customers where id = $3)
     on conflict (turn_id) do nothing`,
    [
      turnId,
      memorable.kind,
      filedUnder(person),
      person.id,
      person.name,
      place,
      answer.wentPrivately ? "private" : audienceKey(audience),
      isFinding ? null : memorable.topic,
      isFinding || memorable.isAnswered ? answer.postId : null,
      isFinding ? cleanJson(memorable.report) : null,
    ],
  );
}

/** A ticket and a transcript stay on record. They are only no longer recalled. */
export async function deleteItem(sql: Sql, { kind, id }: ItemName): Promise<void> {
  if (kind === "note") await sql.query("delete from account_notes where id = $1", [id]);
  else if (kind === "ticket")
    await sql.query("insert into forgotten_tickets values ($1) on conflict do nothing", [id]);
  else await sql.query("delete from remembered_turns where id = $1", [id]);
}
