import { approvalWriteKey } from "../domain/approvals.ts";
import { say } from "../domain/reply.ts";
import { minute } from "../domain/text.ts";
import { PLUGIN_SEPARATOR } from "../domain/tools.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { staffPost } from "../messaging/outbox/staff-posts.ts";
import { enqueue } from "../messaging/outbox/store.ts";
import { markOutcomeUnknown } from "../tools/writes.ts";
import type { Approval } from "./approvals.ts";

// What was pending in a backup may have been decided afterwards, in the database that was lost.

/** Our own changes were lost with the database, so their approvals stand. A plug-in's call was not. */
export async function markApprovals(sql: Sql, backedUpAt: Date, granted: Set<string>): Promise<string[]> {
  const { rows } = await sql.query<Pick<Approval, "id" | "tool" | "status" | "triage" | "card_id">>(
    `select id, tool, status, triage, card_id from approvals
     where position($1 in tool) > 0 and (status = 'pending' or status = 'approved' and (not is_announced or awaits_procedure))
     order by id`,
    [PLUGIN_SEPARATOR],
  );
  for (const { id, tool, status, triage, card_id: cardId } of rows) {
    if (status === "approved" || granted.has(id)) {
      await markOutcomeUnknown(sql, approvalWriteKey(id), tool);
    } else if (triage && cardId) {
      const warning = [
        say(
          `My records were restored from a backup of ${minute(backedUpAt)} UTC. Approval ${id} may have been decided ` +
            "and run since then, so check in the other system before you approve it.",
        ),
      ];
      await enqueue(sql, { ...staffPost(triage, "note", warning, warning), underPostId: cardId });
    }
  }
  return rows.map(({ id }) => id);
}

/** Its asker may have refused a change since, or have confirmed a plug-in's call, which must not run twice. */
export async function markConfirmations(sql: Sql): Promise<void> {
  await sql.query(
    `update confirmations set restored_at = now(), expires_at = case when position($1 in tool) > 0 then now() else expires_at end
     where kind = 'change' and status = 'pending' and expires_at > now()`,
    [PLUGIN_SEPARATOR],
  );
}
