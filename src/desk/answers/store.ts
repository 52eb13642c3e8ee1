import type { Address, Person } from "../../domain/people.ts";
import { type AnswerText, questionLines, type SavedAnswer } from "../../domain/saved-answers.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { one } from "../../infra/postgres/database.ts";

export interface StoredAnswer extends SavedAnswer {
  /** The lead's name. */
  savedBy: string | null;
  savedAt: Date;
}

const COLUMNS = `id, questions, answer, saved_by_name as "savedBy", saved_at as "savedAt"`;

async function answersFrom(sql: Sql, query: string, values: unknown[] = []): Promise<StoredAnswer[]> {
  const { rows } = await sql.query<Omit<StoredAnswer, "questions"> & { questions: string }>(query, values);
  return rows.map((row) => ({ ...row, questions: questionLines(row.questions) }));
}

/** The newest first. */
export function allSavedAnswers(sql: Sql): Promise<StoredAnswer[]> {
  return answersFrom(sql, `select ${COLUMNS} from saved_answers order by saved_at desc, id desc`);
}

/** Changes with any write, also an erasure's. Empty when there are none. */
export async function versionOfSavedAnswers(sql: Sql): Promise<string> {
  const query = `select coalesce(md5(string_agg(id || ':' || xmin, ' ' order by id)), '') as version from saved_answers`;
  return (await one<{ version: string }>(sql, query, [])).version;
}

/** With an `id`, it takes that answer's place. */
export async function storeAnswer(
  sql: Sql,
  id: number | null,
  { questions, answer }: AnswerText,
  lead: Person,
  askers: Address[],
): Promise<number> {
  const values = [questions.join("\n"), answer, lead.id, lead.name, askers];
  const insert = `insert into saved_answers (questions, answer, saved_by, saved_by_name, askers)
    values ($1, $2, $3, $4, $5) returning id`;
  const update = `update saved_answers set questions = $1, answer = $2, saved_by = $3, saved_by_name = $4,
    askers = array(select distinct unnest(askers || $5::text[])), saved_at = now() where id = $6 returning id`;
  const stored =
    id === null ? one<SavedAnswer>(sql, insert, values) : one<SavedAnswer>(sql, update, [...values, id]);
  return (await stored).id;
}

export async function deleteAnswer(sql: Sql, id: number): Promise<StoredAnswer | undefined> {
  return (
    await answersFrom(sql, `delete from saved_answers where id = $1::bigint returning ${COLUMNS}`, [id])
  )[0];
}

export async function recordCorrection(sql: Sql, turnId: string): Promise<void> {
  await sql.query("insert into corrected_turns (turn_id) values ($1) on conflict do nothing", [turnId]);
}

/** Puts their public words, and nothing else, into a throwaway database. */
export async function copySavedAnswers(from: Sql, to: Sql): Promise<void> {
  for (const { id, questions, answer, savedAt } of await allSavedAnswers(from))
    await to.query(
      "insert into saved_answers (id, questions, answer, saved_at) overriding system value values ($1, $2, $3, $4)",
      [id, questions.join("\n"), answer, savedAt],
    );
}
