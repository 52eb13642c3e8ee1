import type { ProcedureApproval } from "../domain/approvals.ts";
import { type Address, isStaff, type Person } from "../domain/people.ts";
import { minute } from "../domain/text.ts";
import type { Confirmation } from "../domain/tools.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";

// What a turn asks about approvals.

export function approvalUnder(sql: Sql, asker: Address, key: string): Promise<ProcedureApproval | null> {
  return maybeOne(
    sql,
    `select id, status, words, awaits_procedure as "awaitsProcedure", decline_reason as "declineReason"
     from approvals where key = $1 and asker ->> 'id' = $2`,
    [key, asker],
  );
}

/** A procedure gives its words too, since they stand for all of its calls. */
export async function isWithLead(
  sql: Sql,
  { id, customerId }: Person,
  { tool, args, words }: Pick<Confirmation, "tool" | "args" | "words">,
  exceptKey: string | null,
): Promise<boolean> {
  const { rowCount } = await sql.query(
    `select from approvals
     where (status = 'pending' or status = 'approved' and awaits_procedure) and key is distinct from $6
       and tool = $1 and args = $2 and ($5::text is null or words = $5)
       and (asker ->> 'id' = $3 or asker ->> 'customerId' = $4)`,
    [tool, args, id, customerId, words, exceptKey],
  );
  return Boolean(rowCount);
}

interface EarlierDecision {
  id: string;
  status: "approved" | "declined";
  lead: string;
  decided_at: Date | null;
  decline_reason: string | null;
}

/** For a new card, if the last decision on this call was a refusal. An account's people count as one asker, and so do staff. */
export async function earlierRefusal(
  sql: Sql,
  asker: Person,
  { tool, args }: Pick<Confirmation, "tool" | "args">,
): Promise<string | null> {
  const last = await maybeOne<EarlierDecision>(
    sql,
    `select id, status, coalesce(decided_by_name, decided_by) as lead, decided_at, decline_reason from approvals
     where status in ('approved', 'declined') and tool = $1 and args = $2
       and (asker ->> 'id' = $3 or asker ->> 'customerId' = $4 or $5 and asker ->> 'role' in ('staff', 'lead'))
     order by id desc limit 1`,
    [tool, args, asker.id, asker.customerId, isStaff(asker)],
  );
  if (last?.status !== "declined") return null;
  const when = last.decided_at ? ` on ${minute(last.decided_at)} UTC` : "";
  const why = last.decline_reason ? `: “${last.decline_reason}”` : ", and gave no reason.";
  return `${last.lead} declined this before, as approval ${last.id}${when}${why}`;
}
