import type { Address } from "../../domain/people.ts";
import { THE_CUSTOMER } from "../../infra/erasure/conditions.ts";
import type { ErasurePart } from "../../infra/erasure/part.ts";
import { stripColumns } from "../../infra/erasure/rewrite.ts";
import type { Sql } from "../../infra/postgres/database.ts";

// An account's notes and conversations go with its row. The words of a remembered turn are the transcript's to erase.

export const rememberedErasure: Required<Pick<ErasurePart, "remove" | "strip">> = {
  async remove(sql) {
    await sql.query(
      `delete from remembered_turns
       where turn_id in (select turn_id from their_messages)
          or turn_id in (select turn_id from turns_about_them where only_them)
          or person in (table their_people) and coalesce(customer_id = ${THE_CUSTOMER}, true)`,
    );
    return {};
  },

  async strip(sql, { mentions }) {
    // A report would be another one with a word missing.
    await sql.query({
      text: "delete from remembered_turns where report::text ~* $1",
      values: [mentions.sieve],
    });
    return stripColumns(sql, mentions, [{ table: "account_notes", columns: ["text"] }]);
  },
};

/** For a member of staff. Their findings go. Their notes are the accounts', and stay with no author. */
export async function eraseAuthor(sql: Sql, author: Address): Promise<{ findings: number; notes: number }> {
  const findings = await sql.query("delete from remembered_turns where person = $1 and kind = 'finding'", [
    author,
  ]);
  const notes = await sql.query(
    "update account_notes set author = null, author_name = null, place = null where author = $1",
    [author],
  );
  return { findings: findings.rowCount ?? 0, notes: notes.rowCount ?? 0 };
}
