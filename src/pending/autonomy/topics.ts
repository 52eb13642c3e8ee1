import type { AnswerTopic } from "../../domain/answer-topics.ts";
import { truncate } from "../../domain/text.ts";
import type { Export } from "../../infra/postgres/bulk.ts";
import { one, type Sql, type Transaction } from "../../infra/postgres/database.ts";

// A topic's row is the lock for its answers and its question. It is taken after any ticket's, and by the order of keys.

const NAME_LENGTH = 160;

export type AnswerOutcome = "unchanged" | "edited" | "discarded" | "automatic";

/** Its counts are of all time. */
export interface Topic extends AnswerTopic, Record<AnswerOutcome, number> {
  id: number;
  is_automatic: boolean;
  version: number;
}

/** Adds those that are new, and follows a page that has been renamed. */
export async function lockOrAddTopics(tx: Transaction, topics: AnswerTopic[]): Promise<Topic[]> {
  const values = [topics.map(({ key }) => key), topics.map(({ name }) => truncate(name, NAME_LENGTH))];
  // Without the `where`, each answer would use up a number, and leads type these numbers.
  await tx.query(
    `insert into answer_topics (key, name) select * from unnest($1::text[], $2::text[]) given (key, name)
     where not exists (select from answer_topics where key = given.key) order by key on conflict (key) do nothing`,
    values,
  );
  await lockTopicsWithKeys(
    tx,
    topics.map(({ key }) => key),
  );
  const { rows } = await tx.query<Topic>(
    `update answer_topics topic set name = given.name from unnest($1::text[], $2::text[]) given (key, name)
     where topic.key = given.key returning topic.*`,
    values,
  );
  return rows;
}

export async function lockTopics(tx: Transaction, ids: number[]): Promise<Topic[]> {
  const { rows } = await tx.query<Topic>(
    "select * from answer_topics where id = any($1) order by key for no key update",
    [ids],
  );
  return rows;
}

export async function lockTopicsWithKeys(tx: Transaction, keys: string[]): Promise<Topic[]> {
  const { rows } = await tx.query<Topic>(
    "select * from answer_topics where key = any($1) order by key for no key update",
    [keys],
  );
  return rows;
}

/** Those that answer by themselves come first, then the busiest. */
export async function allTopics(sql: Sql): Promise<Topic[]> {
  const { rows } = await sql.query<Topic>(
    "select * from answer_topics order by is_automatic desc, unchanged + edited + discarded + automatic desc, id",
  );
  return rows;
}

export async function countAnswer(tx: Transaction, topics: Topic[], outcome: AnswerOutcome): Promise<void> {
  await tx.query(`update answer_topics set ${outcome} = ${outcome} + 1 where id = any($1)`, [
    topics.map(({ id }) => id),
  ]);
}

/** Every decision begins a new count of drafts. Only a grant sets complaints aside. */
export function startAfresh(tx: Transaction, { id }: Topic, isAutomatic: boolean): Promise<Topic> {
  return one<Topic>(
    tx,
    `update answer_topics set is_automatic = $2, version = version + 1, record_since = clock_timestamp(),
       granted_at = case when $2 then clock_timestamp() else granted_at end
     where id = $1 returning *`,
    [id, isAutomatic],
  );
}

export const topicsExport: Export = {
  columns: "id key name is_automatic record_since unchanged edited discarded automatic".split(" "),
  query: "select * from answer_topics order by id",
};
