import type { ProcedureApproval } from "../domain/approvals.ts";
import type { Address, Person } from "../domain/people.ts";
import type { Confirmation } from "../domain/tools.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";

// What a turn asks about approvals.

export function approvalUnder(sql: Sql, asker: Address, key: string): Promise<ProcedureApproval | null> {
  return maybeOne(
    sql,
    `select id, status, words, awaits_procedure as "awaitsProcedure" from approvals where key = $1 and asker ->> 'id' = $2`,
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
