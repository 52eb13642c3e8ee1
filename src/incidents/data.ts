import type { ErasurePart } from "../infra/erasure/part.ts";
import { stripColumns } from "../infra/erasure/rewrite.ts";
import type { Export } from "../infra/postgres/bulk.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { oldRows, type RetentionPart } from "../infra/postgres/retention.ts";
import { DAY_MS } from "../infra/time.ts";

// The erasure, retention, restore and export of incidents and announcements.

/** An incident is the company's, and stays. The links of their tickets go with the tickets. */
export const incidentsErasure: ErasurePart = {
  strip: (sql, { mentions }) =>
    stripColumns(sql, mentions, [
      { table: "incidents", columns: ["title"] },
      { table: "broadcasts", columns: ["words", "markdown", "audience"] },
    ]),
};

/** What was sent is kept with its incident. A preview that was never sent goes after a day, by when it is old news. */
export const incidentsRetention: RetentionPart = {
  rules: () => [
    oldRows({ keptFor: DAY_MS, table: "broadcasts", where: "created_at < $1 and status <> 'sent'" }),
    oldRows({
      keptFor: "transcripts",
      table: "broadcast_steps",
      where: "is_done and (select sent_at from broadcasts where id = old.broadcast_id) < $1",
    }),
    oldRows({ keptFor: 7 * DAY_MS, table: "incident_proposals", where: "created_at < $1" }),
    oldRows({ keptFor: 7 * DAY_MS, table: "incident_reports", where: "reported_at < $1" }),
  ],
};

/** A preview in a backup may have been sent afterwards, by the database that was lost. */
export async function outdatePreviews(sql: Sql): Promise<void> {
  await sql.query("update broadcasts set status = 'outdated' where status = 'previewed'");
}

export const incidentsExport: Export = {
  columns: "id title opened_by opened_at resolved_at ticket_ids updates".split(" "),
  query: `
    select i.*, array(select ticket_id from incident_tickets where incident_id = i.id order by 1) as ticket_ids,
           array(select json_build_object('text', words, 'sent_by', sent_by ->> 'id', 'sent_at', sent_at, 'recipients', recipients)
                 from broadcasts where incident_id = i.id and status = 'sent' order by sent_at) as updates
    from incidents i order by id`,
};
