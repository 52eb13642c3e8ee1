import type { Sql } from "../infra/postgres/database.ts";

// Staff's labels for accounts, by which an announcement can choose them. Customers never see them.

export async function tagsOfAccount(sql: Sql, customerId: number): Promise<string[]> {
  const query = "select tag from account_tags where customer_id = $1 order by tag";
  return (await sql.query<{ tag: string }>(query, [customerId])).rows.map(({ tag }) => tag);
}

export async function accountIdsTagged(sql: Sql, tag: string): Promise<number[]> {
  const query = "select customer_id as id from account_tags where tag = $1";
  return (await sql.query<{ id: number }>(query, [tag])).rows.map(({ id }) => id);
}

export async function tagAccount(sql: Sql, customerId: number, tags: string[]): Promise<void> {
  await sql.query("insert into account_tags select $1, unnest($2::text[]) on conflict do nothing", [
    customerId,
    tags,
  ]);
}

export async function untagAccount(sql: Sql, customerId: number, tags: string[]): Promise<void> {
  await sql.query("delete from account_tags where customer_id = $1 and tag = any($2)", [customerId, tags]);
}
