import type { Sql } from "../infra/postgres/database.ts";

/** With no filter, all that are active. */
export async function activeAccountIds(
  sql: Sql,
  { tier, among }: { tier?: string; among?: number[] },
): Promise<number[]> {
  const { rows } = await sql.query<{ id: number }>(
    `select id from customers
     where status = 'active' and ($1::text is null or lower(tier) = lower($1)) and ($2::int[] is null or id = any($2))
     order by id`,
    [tier, among],
  );
  return rows.map(({ id }) => id);
}

export async function tiersInUse(sql: Sql): Promise<string[]> {
  const query = "select distinct lower(tier) as tier from customers where tier is not null order by 1";
  return (await sql.query<{ tier: string }>(query, [])).rows.map(({ tier }) => tier);
}
