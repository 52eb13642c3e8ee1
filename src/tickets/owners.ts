import type { Sql } from "../infra/postgres/database.ts";
import type { Owner } from "./ticket.ts";

/** Everyone who has an unresolved ticket, whoever's turn it is. */
export async function ownersOfOpenTickets(sql: Sql): Promise<(Owner & { count: number })[]> {
  const { rows } = await sql.query<Owner & { count: number }>(
    `select assignee as id, coalesce(max(assignee_name), assignee) as name, count(*)::int from tickets
     where status <> 'resolved' and assignee is not null group by assignee`,
    [],
  );
  return rows;
}

/** What these owners were called when they were given a ticket. */
export async function namedOwners(sql: Sql, ids: string[]): Promise<Owner[]> {
  const { rows } = await sql.query<Owner>(
    `select assignee as id, max(assignee_name) as name from tickets
     where assignee = any($1) and assignee_name is not null group by assignee`,
    [ids],
  );
  return rows;
}
