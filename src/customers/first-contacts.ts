import type { Contact } from "../domain/records.ts";
import type { Sql } from "../infra/postgres/database.ts";

/** An account's oldest contacts, and how many it has. */
export async function firstContacts(
  sql: Sql,
  customerId: number,
  count: number,
): Promise<{ contacts: Pick<Contact, "name" | "email" | "phone">[]; total: number }> {
  const { rows } = await sql.query<Pick<Contact, "name" | "email" | "phone"> & { total: number }>(
    "select name, email, phone, (count(*) over ())::int as total from contacts where customer_id = $1 order by id limit $2",
    [customerId, count],
  );
  return { contacts: rows, total: rows[0]?.total ?? 0 };
}
