import { type Audience, audienceKey, type Person } from "../domain/people.ts";
import type { ToolArguments } from "../domain/tools.ts";
import type { Sql } from "../infra/postgres/database.ts";

export interface AuditEntry {
  /** A person, or what else acted: the command line, a timer, a chat platform that changed a channel, or the bot by a rule. */
  actor: Person | "command line" | "timer" | "platform" | "bot";
  audience?: Audience;
  turnId?: string | undefined;
  action: string;
  outcome?: "ok" | "rehearsed" | "refused" | "failed";
  args?: ToolArguments;
  /** A chat address or a setting that the action was about. Never a personal value. */
  subject?: string;
}

export interface AuditRow {
  id: string;
  at: Date;
  actor: string;
  role: string | null;
  action: string;
  outcome: string;
  subject: string | null;
  ids: Record<string, number>;
  fields: string[];
}

const FIELD_NAME = /^[a-z_]{1,40}$/;

/** Records an action by its ids and field names. Values can be personal, and are left out. */
export async function audit(
  sql: Sql,
  { actor, audience, turnId, action, outcome = "ok", args = {}, subject }: AuditEntry,
): Promise<void> {
  const fields = Object.keys(args).filter((name) => FIELD_NAME.test(name) && args[name] !== null);
  const ids = fields
    .filter((name) => name.endsWith("_id") && Number.isInteger(Number(args[name])))
    .map((name) => [name, Number(args[name])]);
  const [who, role] = typeof actor === "string" ? [actor, null] : [actor.id, actor.role];
  await sql.query(
    `insert into audit_log (actor, role, audience, turn_id, action, outcome, subject, ids, fields)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
    [
      who,
      role,
      audience && audienceKey(audience),
      turnId,
      action,
      outcome,
      subject,
      Object.fromEntries(ids),
      fields,
    ],
  );
}

export interface AuditFilter {
  limit: number;
  actor?: string | undefined;
  ids: Record<string, number>;
}

/** The latest entries that match, oldest first. */
export async function readAudit(sql: Sql, { limit, actor, ids }: AuditFilter): Promise<AuditRow[]> {
  const { rows } = await sql.query<AuditRow>(
    `select id, at, actor, role, action, outcome, subject, ids, fields from audit_log
     where ($2::text is null or actor = $2) and ids @> $3 order by id desc limit $1`,
    [limit, actor, ids],
  );
  return rows.reverse();
}
