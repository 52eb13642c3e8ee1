import type { Sql } from "../infra/postgres/database.ts";

/** The demo's customers, with the ids that they bring. */
export async function insertSampleCustomers(sql: Sql, rows: object[]): Promise<void> {
  await sql.query(
    `insert into customers (id, name, email, phone, company, tier, status, created_at, updated_at)
     select id, name, email, phone, company, tier, status, created_at, created_at
     from json_populate_recordset(null::customers, $1)`,
    [JSON.stringify(rows)],
  );
  await sql.query("select setval(pg_get_serial_sequence('customers', 'id'), max(id)) from customers");
}
