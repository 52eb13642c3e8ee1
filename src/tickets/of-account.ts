import type { Sql } from "../infra/postgres/database.ts";

/** Those that are open and have a card, newest first. */
export async function trackedTicketIdsOf(sql: Sql, customerId: number, limit: number): Promise<number[]> {
  const { rows } = await sql.query<{ id: number }>(
    `select id from tickets where customer_id = $1 and status <> 'resolved' and clocks_started_at is not null
     order by id desc limit $2`,
    [customerId, limit],
  );
  return rows.map(({ id }) => id);
}

/** Only unresolved tickets count. */
export async function accountIdsWithTaggedTickets(sql: Sql, tag: string): Promise<number[]> {
  const { rows } = await sql.query<{ id: number }>(
    `select distinct customer_id as id from tickets
     where tags <> '{}' and tags @> array[$1] and status <> 'resolved' and customer_id is not null`,
    [tag],
  );
  return rows.map(({ id }) => id);
}
