import type { Sql } from "../infra/postgres/database.ts";
import { one } from "../infra/postgres/database.ts";

// Figures on all tickets, with or without a card, for the digest. The demo's day is left out.

const LARGEST_GROUPS = 6;

export interface Group {
  key: string | null;
  count: number;
}

export interface Overview {
  open: number;
  /** The largest groups of the open tickets. An account's key is its id. */
  accounts: Group[];
  topics: Group[];
  tags: Group[];
  opened: number;
  resolved: number;
  /** The first responses of the period. */
  responses: { from: string; to: string }[];
}

function largest(key: string, from = "open"): string {
  return `(select coalesce(json_agg(groups), '[]') from (
    select ${key}::text as key, count(*)::int from ${from} group by 1 order by 2 desc, 1 limit ${LARGEST_GROUPS}) groups)`;
}

export function overviewSince(sql: Sql, since: Date): Promise<Overview> {
  return one<Overview>(
    sql,
    `with open as (select id, customer_id, tags from tickets where status <> 'resolved' and not is_sample),
     recent as (select * from tickets where updated_at > $1 and not is_dismissed and merged_into is null and not is_sample)
     select (select count(*)::int from open) as open, ${largest("customer_id")} as accounts, 
            ${largest("topic_name", "reporting.tickets join open using (id)")} as topics,
            ${largest("tag", "open, unnest(tags) tag")} as tags,
            (select count(*)::int from recent where created_at > $1) as opened,
            (select count(*)::int from recent where resolved_at > $1) as resolved,
            (select coalesce(json_agg(json_build_object('from', first_clocks_started_at, 'to', first_responded_at)), '[]')
             from recent where first_responded_at > $1) as responses`,
    [since],
  );
}
