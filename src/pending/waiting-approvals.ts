import type { Address } from "../domain/people.ts";
import type { Sql } from "../infra/postgres/database.ts";

export interface WaitingApproval {
  id: string;
  askerName: string;
}

/** These people's procedures that no lead has decided on yet. */
export async function approvalsAwaitedBy(sql: Sql, people: Address[]): Promise<WaitingApproval[]> {
  const { rows } = await sql.query<WaitingApproval>(
    `select id, asker ->> 'name' as "askerName" from approvals
     where status = 'pending' and procedure is not null and asker ->> 'id' = any($1) order by id`,
    [people],
  );
  return rows;
}
