import type { ErasurePart } from "../infra/erasure/part.ts";
import { stripColumns } from "../infra/erasure/rewrite.ts";
import type { Export } from "../infra/postgres/bulk.ts";
import { oldRows, type RetentionPart } from "../infra/postgres/retention.ts";
import { DAY_MS } from "../infra/time.ts";

// The erasure, retention and export of what is stored about issues. The issues themselves are the tracker's.

/** Links and filings go with their tickets. So does our copy of an issue, unless other tickets wait on it. */
export const trackersErasure: ErasurePart = {
  async remove(sql) {
    await sql.query(
      `delete from tracker_issues
       where not exists (select from ticket_issues where issue_id = id and ticket_id not in (table their_tickets))`,
    );
    await sql.query(
      "delete from issue_filings where status <> 'waiting' and ticket_id in (select ticket_id from their_participants)",
    );
    return {};
  },

  strip: (sql, { mentions }) =>
    stripColumns(sql, mentions, [
      { table: "tracker_issues", columns: ["title"] },
      { table: "issue_filings", columns: ["title", "text"] },
    ]),
};

export const trackersRetention: RetentionPart = {
  rules: () => [
    oldRows({
      keptFor: 7 * DAY_MS,
      table: "issue_filings",
      where: "created_at < $1 and status <> 'waiting'",
    }),
    oldRows({
      keptFor: DAY_MS,
      table: "tracker_issues",
      where: "due_at < $1 and not exists (select from ticket_issues where issue_id = old.id)",
    }),
  ],
};

export const issuesExport: Export = {
  columns: "ticket_id tracker key url title state state_name ended_at linked_by".split(" "),
  query: "select * from ticket_issues join tracker_issues on id = issue_id order by ticket_id, issue_id",
};
