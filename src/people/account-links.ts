import type { Address } from "../domain/people.ts";
import type { Sql } from "../infra/postgres/database.ts";

/** The people and channels that are linked to an account, oldest first. */
export async function addressesOfAccount(sql: Sql, customerId: number): Promise<Address[]> {
  const query = "select address from links where customer_id = $1 order by created_at, address";
  return (await sql.query<{ address: Address }>(query, [customerId])).rows.map(({ address }) => address);
}
