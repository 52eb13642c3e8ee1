import { IS_ONE_PERSON, THE_CUSTOMER } from "../../infra/erasure/conditions.ts";
import type { ErasurePart } from "../../infra/erasure/part.ts";
import { stripColumns } from "../../infra/erasure/rewrite.ts";
import type { Export } from "../../infra/postgres/bulk.ts";
import { oldRows, type RetentionPart } from "../../infra/postgres/retention.ts";
import { DAY_MS } from "../../infra/time.ts";

// The erasure, retention and export of saved answers.

const THEM = `array(table their_people union select 'customer:' || ${THE_CUSTOMER} where not ${IS_ONE_PERSON})`;

/** A published answer is the company's, and stays. What names the person goes. */
export const answersErasure: ErasurePart = {
  async remove(sql) {
    await sql.query(`delete from answer_previews where origin -> 'askers' ?| ${THEM}`);
    await sql.query(
      `update saved_answers set saved_by = null, saved_by_name = null where saved_by = any(${THEM})`,
    );
    return {};
  },

  strip: (sql, { mentions }) =>
    stripColumns(sql, mentions, [
      { table: "saved_answers", columns: ["questions", "answer"] },
      { table: "answer_previews", columns: ["questions", "answer", "origin"] },
    ]),
};

/** A saved answer is kept until a lead deletes it. */
export const answersRetention: RetentionPart = {
  rules: () => [
    {
      ...oldRows({ keptFor: "transcripts", table: "answer_previews", where: "created_at < $1" }),
      keptFor: ["transcripts", 7 * DAY_MS],
    },
  ],
};

export const answersExport: Export = {
  columns: "id questions answer saved_by saved_by_name saved_at".split(" "),
  query: "select * from saved_answers order by id",
};
