import pg from "pg";
import type { Sql } from "./database.ts";

/** Some of a table's rows. In `where`, `$1` is `key`. */
export interface ChosenRows {
  table: string;
  where: string;
  key: unknown;
}

const timeColumns = new Map<string, string[]>();

/** They come from the catalogue, so that a new column is not left behind. */
async function timeColumnsOf(sql: Sql, table: string): Promise<string[]> {
  const known = timeColumns.get(table);
  if (known) return known;
  const { rows } = await sql.query<{ name: string }>(
    `select attname as name from pg_attribute
     where attrelid = $1::regclass and atttypid = 'timestamptz'::regtype and attgenerated = '' and not attisdropped`,
    [table],
  );
  const columns = rows.map(({ name }) => pg.escapeIdentifier(name));
  timeColumns.set(table, columns);
  return columns;
}

/** Adds `ms` to every time in these rows. It is for sample data: a real record's times never move. */
export async function moveTimes(sql: Sql, chosen: ChosenRows[], ms: number): Promise<void> {
  const columns = await Promise.all(chosen.map(({ table }) => timeColumnsOf(sql, table)));
  // Sent together, they take one round trip.
  const updates = chosen.map(({ table, where, key }, index) => {
    const moves = columns[index]?.map((name) => `${name} = ${name} + $2 * interval '1 ms'`).join(", ");
    return sql.query(`update ${table} set ${moves} where ${where}`, [key, ms]);
  });
  await Promise.all(updates);
}
