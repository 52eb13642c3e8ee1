import { audienceKey, type Caller } from "../domain/people.ts";
import type { ToolArguments } from "../domain/tools.ts";
import type { Sql } from "../infra/postgres/database.ts";

export interface AuditEntry {
  caller: Caller;
  turnId: string | null;
  action: string;
  outcome: "ok" | "rehearsed" | "refused" | "failed";
  args: ToolArguments;
}

const FIELD_NAME = /^[a-z_]{1,40}$/;

/** Records a call by its ids and field names. Values can be personal, and are left out. */
export async function audit(sql: Sql, { caller, turnId, action, outcome, args }: AuditEntry): Promise<void> {
  const fields = Object.keys(args).filter((name) => FIELD_NAME.test(name));
  const ids = fields
    .filter((name) => name.endsWith("_id") && Number.isInteger(Number(args[name])))
    .map((name) => [name, Number(args[name])]);
  await sql.query(
    `insert into audit_log (actor, role, audience, turn_id, action, outcome, ids, fields)
     values ($1, $2, $3, $4, $5, $6, $7, $8)`,
    [
      caller.person.id,
      caller.person.role,
      audienceKey(caller.audience),
      turnId,
      action,
      outcome,
      Object.fromEntries(ids),
      fields,
    ],
  );
}
