import { questionLines, type SavedAnswer } from "../../../src/domain/saved-answers.ts";
import { one, type Sql } from "../../../src/infra/postgres/database.ts";

/** Empty when there are none. */
export async function publishedVersion(sql: Sql): Promise<string> {
  const query =
    "select coalesce(md5(string_agg(version, ' ' order by id)), '') as version from published_answers";
  return (await one<{ version: string }>(sql, query, [])).version;
}

/** The newest first. */
export async function publishedAnswers(sql: Sql): Promise<SavedAnswer[]> {
  const { rows } = await sql.query<Omit<SavedAnswer, "questions"> & { questions: string }>(
    "select id, questions, answer, corrects from published_answers order by saved_at desc, id desc",
  );
  return rows.map((row) => ({ ...row, questions: questionLines(row.questions) }));
}
