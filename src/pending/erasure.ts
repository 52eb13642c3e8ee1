import { isDeepStrictEqual } from "node:util";
import { actedForThem, isBuiltIn, namesTheirRecord, THE_PERSON } from "../infra/erasure/conditions.ts";
import type { Mentions } from "../infra/erasure/mentions.ts";
import { countChanged, type ErasurePart } from "../infra/erasure/part.ts";
import { stripColumns } from "../infra/erasure/rewrite.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { forgetAskers } from "./autonomy/erasure.ts";

/** The key of a confirmation or an approval begins with its turn. */
const TURN = "split_part(key, ':', 1)";

/** Staff's call to a plug-in is about them if it came of a look-up of their records, or has an address that only they have. */
const IS_PLUGIN_CALL_ABOUT_THEM = `(
  ${TURN} in (select turn_id::text from turns_about_them where only_them)
  or ${TURN} in (select turn_id::text from turns_about_them) and ${namesTheirRecord("args")}
  or exists (select from jsonb_each_text(args) where lower(value) in (table unshared_emails)))`;

function isAboutThem(isByStaff: string): string {
  return `case when ${isBuiltIn("tool")} then ${namesTheirRecord("args")}
               else ${isByStaff} and ${IS_PLUGIN_CALL_ABOUT_THEM} end`;
}

/** By table, the columns of a change that can mention someone. An approval's `reason` may quote an earlier refusal. */
const WORDS_OF = {
  confirmations: ["args", "words"],
  approvals: ["args", "words", "reason", "decline_reason"],
};

export const pendingErasure: ErasurePart = {
  finds: {
    their_confirmations: `
      select id from confirmations
      where ${isAboutThem("person in (table staff_addresses)")}
        or conversation_id in (table their_conversations)
        or person in (table their_people) and args ->> 'customer_id' is null
        or person in ${THE_PERSON}`,

    their_approvals: `
      select id, card_id from approvals
      where ${actedForThem("asker")}
        or conversation_id in (table their_conversations)
        or ${isAboutThem("asker ->> 'role' in ('staff', 'lead')")}
        or key in (select 'confirmation:' || id from their_confirmations)`,

    their_drafts: `select id, card_id, post_ids from drafts where ${actedForThem("asker")}`,

    their_cards: "select card_id as id from their_approvals union select card_id from their_drafts",
    their_posts: "select unnest(post_ids) as id from their_drafts",

    their_write_keys: `
      select 'approval:' || id from their_approvals
      union select 'confirmation:' || id from their_confirmations`,

    // Other people's changes that may yet run. Their arguments stay as they were agreed, and so do the posts that show them.
    waiting_confirmations: `
      select id, conversation_id from confirmations
      where kind = 'change' and id not in (table their_confirmations)
        and (status = 'pending' and expires_at > now() or decided_in in (table unfinished_turns))`,

    waiting_approvals: `
      select id, card_id from approvals
      where (status = 'pending' or not is_announced or awaits_procedure) and id not in (select id from their_approvals)`,

    posts_of_waiting_changes: "select card_id as id from waiting_approvals where card_id is not null",
  },

  async remove(sql) {
    await forgetAskers(sql);
    return {
      confirmations: await countChanged(
        sql,
        "delete from confirmations where id in (table their_confirmations)",
      ),
      approvals: await countChanged(
        sql,
        "delete from approvals where id in (select id from their_approvals)",
      ),
      drafts: await countChanged(sql, "delete from drafts where id in (select id from their_drafts)"),
    };
  },

  strip: (sql, { mentions }) =>
    stripColumns(sql, mentions, [
      { table: "drafts", columns: ["request", "answer", "sent_instead"] },
      { table: "answer_topics", columns: ["name"] },
      ...Object.entries(WORDS_OF).map(([table, columns]) => ({
        table,
        columns,
        ofCalls: true,
        unless: `id in (select id from waiting_${table})`,
      })),
    ]),
};

/** Other people's waiting changes whose arguments or words mention the customer, and are left as they are. */
export interface KeptChanges {
  approvals: string[];
  confirmations: number;
}

export async function keptChanges(sql: Sql, mentions: Mentions): Promise<KeptChanges> {
  async function holding(table: keyof typeof WORDS_OF): Promise<string[]> {
    const columns = WORDS_OF[table];
    const { rows } = await sql.query<{ id: string; said: unknown[] }>({
      text: `select id, jsonb_build_array(${columns}) as said from ${table} join waiting_${table} using (id)
             where concat_ws(' ', ${columns}) ~* $1 order by id`,
      values: [mentions.sieve],
    });
    return rows
      .filter(({ said }) => !isDeepStrictEqual(mentions.stripEverywhere(said), said))
      .map(({ id }) => id);
  }
  return { approvals: await holding("approvals"), confirmations: (await holding("confirmations")).length };
}
