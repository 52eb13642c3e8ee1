import type { ProcedureApproval } from "../domain/approvals.ts";
import type { Address, Person } from "../domain/people.ts";
import type { Confirmation } from "../domain/tools.ts";
import { maybeOne, type Sql } from "../infra/postgres/database.ts";

// What a procedure's turn asks about its approvals.

export function approvalUnder(sql: Sql, asker: Address, key: string): Promise<ProcedureApproval | null> {
  return maybeOne(
    sql,
    `select id, status, awaits_procedure as "awaitsProcedure" from approvals where key = $1 and asker ->> 'id' = $2`,
    [key, asker],
  );
}

export async function isWithLead(
  sql: Sql,
  { id, customerId }: Person,
  { tool, args }: Pick<Confirmation, "tool" | "args">,
): Promise<boolean> {
  const { rowCount } = await sql.query(
    `select from approvals
     where (status = 'pending' or awaits_procedure) and tool = $1 and args = $2
       and (asker ->> 'id' = $3 or asker ->> 'customerId' = $4)`,
    [tool, args, id, customerId],
  );
  return Boolean(rowCount);
}
