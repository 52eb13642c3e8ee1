import type { Address } from "../domain/people.ts";
import { isBuiltIn, namesTheirRecord, THE_CUSTOMER } from "../infra/erasure/conditions.ts";
import type { ErasurePart } from "../infra/erasure/part.ts";
import { stripColumns } from "../infra/erasure/rewrite.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";

// The audit log holds only ids, and stays as it is.

const CHANGED_THEIR_ACCOUNT = `tool = 'update_customer' and result #>> '{data,id}' = ${THE_CUSTOMER}::text`;
const CHANGED_THEIR_CONTACT = `tool = 'add_contact' and result #>> '{data,id}' in (select id::text from their_contacts)`;
const CHANGED_THEIR_DETAILS = `(${CHANGED_THEIR_ACCOUNT} or ${CHANGED_THEIR_CONTACT})`;
const IS_BY_STAFF = "role in ('staff', 'lead')";
const WRITING_ACTIONS =
  "^(add_contact$|create_|comment_on_|update_|escalate_|reply$|link_customer$|draft_issue$|edit_issue$|tell_of_issue$)";

export async function hasActedAsStaff(sql: Sql, who: Address): Promise<boolean> {
  return (
    (await maybeOne(sql, `select from audit_log where actor = $1 and ${IS_BY_STAFF} limit 1`, [who])) !== null
  );
}

export const toolsErasure: ErasurePart = {
  finds: {
    // The ones that they had before.
    their_details: `
      select detail.key as field, detail.value
      from tool_writes, json_each_text(result -> 'data') detail
      where ${CHANGED_THEIR_DETAILS} and detail.key in ('name', 'email', 'phone')`,

    staff_addresses: `select distinct actor from audit_log where ${IS_BY_STAFF}`,

    // The calls that got to one of our records. A refused one did not.
    record_uses: `
      select actor, role, turn_id, action, ${namesTheirRecord("ids")} as is_theirs
      from audit_log
      where outcome in ('ok', 'rehearsed')
        and ids ?| '{customer_id,ticket_id}'
        and ${isBuiltIn("concat(action, ' ', subject)")}`,

    seen_addresses: "select actor as address from record_uses where role = 'customer' and is_theirs",

    // The turns, anyone's, that read or changed their records.
    turns_about_them: `
      select turn_id,
             bool_and(is_theirs) as only_them,
             bool_or(is_theirs and action ~ '${WRITING_ACTIONS}') as wrote
      from record_uses
      where turn_id is not null
      group by turn_id having bool_or(is_theirs)`,

    turns_for_them: "select turn_id from turns_about_them where only_them or wrote",
  },

  // A write to their records cannot be repeated once those are gone. A plug-in's can, so its key stays.
  async remove(sql) {
    await sql.query(
      `delete from tool_writes
       where ${isBuiltIn("tool")} and (
         turn_id in (select turn_id from their_messages where is_own)
         or ${namesTheirRecord("result -> 'data'")}
         or ${CHANGED_THEIR_DETAILS})`,
    );
    // Null arguments would mark a write of the first release, and a retry of its turn would look for it by another key.
    await sql.query(
      `update tool_writes
       set args = case when args is not null then '{}'::json end,
           result = json_strip_nulls(json_build_object('success', result -> 'success', 'outcome', result -> 'outcome'))
       where not ${isBuiltIn("tool")} and (
         turn_id in (select turn_id from their_messages)
         or turn_id in (select turn_id from turns_about_them)
         or key in (table their_write_keys))`,
    );
    return {};
  },

  strip: (sql, { mentions }) =>
    stripColumns(sql, mentions, [{ table: "tool_writes", columns: ["args", "result"], ofCalls: true }]),
};
