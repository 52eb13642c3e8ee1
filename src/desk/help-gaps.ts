import { type HelpOutcome, withoutComment } from "../domain/help.ts";
import { truncate } from "../domain/text.ts";
import { termOf, wordsOf } from "../domain/words.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";
import { DAY_MS } from "../infra/time.ts";

const QUESTION_LENGTH = 500;
export const MOST_QUESTIONS_READ = 2000;
const MOST_DAYS = 36_500;
const SHARED_WORDS_NEEDED = 0.5;

export interface Gap {
  /** Of the first question in it. */
  id: string;
  /** The first way that it was asked. */
  question: string;
  unanswered: number;
  unhelpful: number;
  /** The other ways. */
  variants: string[];
}

interface MissedQuestion {
  id: string;
  turnId: string;
  question: string;
  outcome: "unanswered" | "unhelpful";
}

const MISSED = `select id, turn_id as "turnId", question, outcome from help_questions
  where outcome <> 'helpful' and not from_staff and saved_answer_id is null`;

export async function recordHelpOutcome(
  sql: Sql,
  turnId: string,
  { question, outcome }: HelpOutcome,
  fromStaff: boolean,
): Promise<void> {
  await sql.query(
    "insert into help_questions (turn_id, question, outcome, from_staff) values ($1, $2, $3, $4)",
    [turnId, truncate(question, QUESTION_LENGTH), outcome, fromStaff],
  );
}

/** What customers and guests asked in vain in the last `days`. */
export function findGaps(sql: Sql, days: number): Promise<Gap[]> {
  return findGapsBetween(sql, new Date(Date.now() - Math.min(days, MOST_DAYS) * DAY_MS), "infinity");
}

/** Grouped by shared words, commonest first. */
export async function findGapsBetween(sql: Sql, since: Date, before: Date | "infinity"): Promise<Gap[]> {
  const { rows } = await sql.query<MissedQuestion>(
    `${MISSED} and created_at >= $1 and created_at < $2 order by id desc limit ${MOST_QUESTIONS_READ}`,
    [since, before],
  );
  const groups: { words: Set<string>; gap: Gap }[] = [];
  for (const { id, question, outcome } of rows.reverse()) {
    const words = new Set(wordsOf(withoutComment(question)).map(termOf));
    const isAlike = (other: Set<string>): boolean =>
      [...words].filter((word) => other.has(word)).length >=
      SHARED_WORDS_NEEDED * Math.max(words.size, other.size, 1);
    const group = groups.find((one) => one.gap.question === question || isAlike(one.words)) ?? {
      words,
      gap: { id, question, unanswered: 0, unhelpful: 0, variants: [] },
    };
    if (!groups.includes(group)) groups.push(group);
    group.gap[outcome]++;
    if (![group.gap.question, ...group.gap.variants].includes(question)) group.gap.variants.push(question);
  }
  return groups.map(({ gap }) => gap).sort((a, b) => b.unanswered + b.unhelpful - a.unanswered - a.unhelpful);
}

/** The first question of a gap, without its asker's comment. Null once the gap is closed. */
export async function questionOfGap(sql: Sql, id: string): Promise<MissedQuestion | null> {
  const row = await maybeOne<MissedQuestion>(sql, `${MISSED} and id = $1`, [id]);
  return row && { ...row, question: withoutComment(row.question) };
}

/** Takes off the list the questions that a saved answer now answers. They come back if it is deleted. */
export async function closeGaps(
  sql: Sql,
  savedAnswerId: number,
  isAnswered: (question: string) => boolean,
): Promise<void> {
  const { rows } = await sql.query<MissedQuestion>(`${MISSED} order by id desc limit ${MOST_QUESTIONS_READ}`);
  const ids = rows.filter(({ question }) => isAnswered(withoutComment(question))).map(({ id }) => id);
  await sql.query("update help_questions set saved_answer_id = $1 where id = any($2)", [savedAnswerId, ids]);
}

/** Those of these turns that said whether an answer helped. */
export async function feedbackAmong(sql: Sql, turnIds: string[]): Promise<string[]> {
  const query =
    "select turn_id as id from help_questions where turn_id = any($1) and outcome <> 'unanswered'";
  return (await sql.query<{ id: string }>(query, [turnIds])).rows.map(({ id }) => id);
}
