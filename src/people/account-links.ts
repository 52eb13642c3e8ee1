import type { Address } from "../domain/people.ts";
import type { Sql } from "../infra/postgres/database.ts";

/** The people and channels that are linked to each account, oldest first. An account with no link has no entry. */
export async function addressesOfAccounts(sql: Sql, customerIds: number[]): Promise<Map<number, Address[]>> {
  const { rows } = await sql.query<{ id: number; addresses: Address[] }>(
    `select customer_id as id, array_agg(address order by created_at, address) as addresses from links
     where customer_id = any($1) group by 1 order by 1`,
    [customerIds],
  );
  return new Map(rows.map(({ id, addresses }) => [id, addresses]));
}

export async function addressesOfAccount(sql: Sql, customerId: number): Promise<Address[]> {
  return (await addressesOfAccounts(sql, [customerId])).get(customerId) ?? [];
}
