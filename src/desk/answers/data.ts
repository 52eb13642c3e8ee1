import { ERASED } from "../../infra/erasure/mentions.ts";
import type { ErasurePart } from "../../infra/erasure/part.ts";
import { rewrite, stripColumns } from "../../infra/erasure/rewrite.ts";
import type { Export } from "../../infra/postgres/bulk.ts";
import { oldRows, type RetentionPart } from "../../infra/postgres/retention.ts";
import { DAY_MS } from "../../infra/time.ts";
import { replaceKnown } from "./personal.ts";

// The erasure, retention and export of saved answers.

const THEM = "array(table their_people)";

/** A published answer is the company's, and stays. What names the person goes. */
export const answersErasure: ErasurePart = {
  async remove(sql) {
    await sql.query(`delete from answer_previews where origin -> 'askers' ?| ${THEM}`);
    await sql.query("delete from corrected_turns where turn_id in (select turn_id from their_messages)");
    await sql.query(
      `update saved_answers set saved_by = null, saved_by_name = null where saved_by = any(${THEM})`,
    );
    return {};
  },

  async strip(sql, { mentions, people }) {
    const { rows } = await sql.query<{ value: string }>(
      "select value from their_details where value is not null",
    );
    const known = rows.map(({ value }) => value);
    // In an answer to their own question, even a first name is theirs.
    const own = await rewrite<{ questions: string; answer: string }>(sql, {
      table: "saved_answers",
      select: "questions, answer",
      where: `askers && ${THEM}`,
      change: ({ questions, answer }) => ({
        questions: replaceKnown(questions, known, ERASED),
        answer: replaceKnown(answer, known, ERASED),
      }),
    });
    await sql.query(
      "update saved_answers set askers = array(select unnest(askers) except select unnest($1::text[])) where askers && $1",
      [[...people]],
    );
    const others = await stripColumns(sql, mentions, [
      { table: "saved_answers", columns: ["questions", "answer"] },
      { table: "answer_previews", columns: ["questions", "answer", "origin"] },
    ]);
    return { ...others, saved_answers: own + (others.saved_answers ?? 0) };
  },
};

/** A saved answer is kept until a lead deletes it. A correction's record goes with its turn. */
export const answersRetention: RetentionPart = {
  rules: () => [
    {
      ...oldRows({ keptFor: "transcripts", table: "answer_previews", where: "created_at < $1" }),
      keptFor: ["transcripts", 7 * DAY_MS],
    },
    oldRows({
      keptFor: "transcripts",
      table: "saved_answers",
      where: "saved_at < $1 and askers <> '{}'",
      set: "askers = '{}'",
    }),
  ],
};

export const answersExport: Export = {
  columns: "id questions answer saved_by saved_by_name saved_at".split(" "),
  query: "select * from saved_answers order by id",
};
