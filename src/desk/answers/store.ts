import type { Person } from "../../domain/people.ts";
import { type AnswerText, questionLines, type SavedAnswer } from "../../domain/saved-answers.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { one } from "../../infra/postgres/database.ts";

export interface StoredAnswer extends SavedAnswer {
  /** The lead's name. */
  savedBy: string | null;
  savedAt: Date;
}

const COLUMNS = `id, questions, answer, corrects, saved_by_name as "savedBy", saved_at as "savedAt"`;

async function answersFrom(sql: Sql, query: string, values: unknown[] = []): Promise<StoredAnswer[]> {
  const { rows } = await sql.query<Omit<StoredAnswer, "questions"> & { questions: string }>(query, values);
  return rows.map((row) => ({ ...row, questions: questionLines(row.questions) }));
}

/** The newest first. */
export function allSavedAnswers(sql: Sql): Promise<StoredAnswer[]> {
  return answersFrom(sql, `select ${COLUMNS} from saved_answers order by saved_at desc, id desc`);
}

/** With an `id`, it takes that answer's place. */
export async function storeAnswer(
  sql: Sql,
  id: number | null,
  { questions, answer }: AnswerText,
  lead: Person,
  corrects: string[],
): Promise<number> {
  const values = [questions.join("\n"), answer, lead.id, lead.name, corrects];
  const insert = `insert into saved_answers (questions, answer, saved_by, saved_by_name, corrects)
    values ($1, $2, $3, $4, $5) returning id`;
  const update = `update saved_answers set questions = $1, answer = $2, saved_by = $3, saved_by_name = $4,
    corrects = array(select distinct unnest(corrects || $5::text[])), saved_at = now() where id = $6 returning id`;
  const stored =
    id === null ? one<SavedAnswer>(sql, insert, values) : one<SavedAnswer>(sql, update, [...values, id]);
  return (await stored).id;
}

export async function deleteAnswer(sql: Sql, id: number): Promise<StoredAnswer | undefined> {
  return (
    await answersFrom(sql, `delete from saved_answers where id = $1::bigint returning ${COLUMNS}`, [id])
  )[0];
}

/** Puts them, with no word of who saved them, into a throwaway database. */
export async function copySavedAnswers(from: Sql, to: Sql): Promise<void> {
  for (const { id, questions, answer, corrects, savedAt } of await allSavedAnswers(from))
    await to.query(
      `insert into saved_answers (id, questions, answer, corrects, saved_at)
       overriding system value values ($1, $2, $3, $4, $5)`,
      [id, questions.join("\n"), answer, corrects, savedAt],
    );
}
