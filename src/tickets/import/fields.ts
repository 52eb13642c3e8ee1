import { batchOf, merged } from "../../infra/import/plan.ts";

// As SQL, the value of each field after an import, for the ticket `t` and the file's row `p`.

/** The plan and the file's rows, between the lines $1 and $2. */
export const BATCH = batchOf("ticket_plan", "incoming");

export const STATUS = "coalesce(p.status, t.status)";

/** The fields that no command changes. `customer` is the SQL for the id of the customer that the file names. */
export function detailsAfter(customer: string): Record<string, string> {
  return {
    // A file with subjects only does not cut off the descriptions that an earlier one brought.
    issue: `case when p.id is null and starts_with(t.issue, p.issue || E'\\n\\n') then t.issue
                 else coalesce(p.issue, t.issue) end`,
    customer_id: `coalesce(${customer}, t.customer_id)`,
    ...merged("t", [
      "external_id",
      "requester",
      "issue_is_internal",
      "topic",
      "tags",
      "is_private",
      "created_at",
    ]),
  };
}

export function valuesAfter(customer: string): Record<string, string> {
  return {
    ...detailsAfter(customer),
    ...merged("t", ["status", "priority", "assignee"]),
    resolved_at: `case when ${STATUS} = 'resolved' then coalesce(p.resolved_at, t.resolved_at) end`,
  };
}
