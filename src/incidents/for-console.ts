import { one, type Sql } from "../infra/postgres/database.ts";
import type { Broadcast } from "./broadcasts/store.ts";

// What only the console asks about incidents and announcements.

export function countPast(sql: Sql): Promise<{ incidents: number; announcements: number }> {
  return one(
    sql,
    `select (select count(*)::int from incidents where resolved_at is not null) as incidents,
            (select count(*)::int from broadcasts where incident_id is null and status = 'sent') as announcements`,
  );
}

/** By post, for those of these that carry an update or an announcement. */
export async function broadcastKindsOf(sql: Sql, postIds: string[]): Promise<Map<string, Broadcast["kind"]>> {
  if (postIds.length === 0) return new Map();
  const { rows } = await sql.query<{ id: string; kind: Broadcast["kind"] }>(
    `select unnest(post_ids)::text as id, kind from broadcast_steps join broadcasts b on b.id = broadcast_id
     where post_ids && $1::bigint[]`,
    [postIds],
  );
  return new Map(rows.map(({ id, kind }) => [id, kind]));
}
