import type { ProcedureApproval } from "../domain/approvals.ts";
import type { Address, Person } from "../domain/people.ts";
import type { Confirmation } from "../domain/tools.ts";
import { maybeOne, type Sql, type Transaction } from "../infra/postgres/database.ts";
import { resubmit } from "../messaging/inbox/store.ts";
import type { Approval } from "./approvals.ts";

// A lead's decision runs nothing for a procedure. It wakes the asker's conversation, whose turn checks again and writes.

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
     where procedure is not null and (status = 'pending' or awaits_procedure) and tool = $1 and args = $2
       and (asker ->> 'id' = $3 or asker ->> 'customerId' = $4)`,
    [tool, args, id, customerId],
  );
  return Boolean(rowCount);
}

/** In the transaction that announces the decision, which happens once. The sweeper wakes a worker for it. */
export async function resumeProcedure(tx: Transaction, approval: Approval): Promise<void> {
  const { id, key, conversation_id: conversationId, place, asker } = approval;
  if (!conversationId || !place) return;
  await tx.query("update approvals set awaits_procedure = status = 'approved' where id = $1", [id]);
  const press = { action: "resume" as const, id: key };
  await resubmit(tx, conversationId, { key: `resume:${key}`, sender: asker.id, place, content: { text: "", press } });
}

