import type { Sql } from "../../infra/postgres/database.ts";
import { MIGRATIONS_TABLE } from "../../infra/postgres/migrate.ts";

// Names come from Postgres, already quoted, so a table that a migration adds needs no change here.

export interface Table {
  name: string;
  columns: string[];
}

/** The queue has a schema of its own and can be rebuilt. The records of migrations belong to each database. */
const OURS = `pg_class c join pg_namespace n on n.oid = c.relnamespace
  where nspname in ('public', 'langgraph') and relname not in ('${MIGRATIONS_TABLE}', '${MIGRATIONS_TABLE}_id_seq', 'checkpoint_migrations')
    and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')`;
const NAME = "format('%I.%I', nspname, relname)";

/** Values are written and read the same way whatever the server's settings, and may take their time. */
export const PORTABLE_SESSION = `set datestyle = 'ISO, YMD'; set intervalstyle = postgres; set extra_float_digits = 3;
  set timezone = 'UTC'; set statement_timeout = 0; set idle_in_transaction_session_timeout = 0`;

export async function listTables(sql: Sql): Promise<Table[]> {
  const { rows } = await sql.query<Table>(
    `select ${NAME} as name, array(
       select quote_ident(attname) from pg_attribute
       where attrelid = c.oid and attnum > 0 and not attisdropped and attgenerated = '' order by attnum
     ) as columns
     from ${OURS} and relkind = 'r' order by 1`,
  );
  return rows;
}

/** The last value that each sequence gave, or null if it has given none. */
export async function listSequences(sql: Sql): Promise<Record<string, string | null>> {
  const { rows } = await sql.query<{ name: string; value: string | null }>(
    `select ${NAME} as name, pg_sequence_last_value(c.oid) as value from ${OURS} and relkind = 'S'`,
  );
  return Object.fromEntries(rows.map(({ name, value }) => [name, value]));
}

export interface Sequence {
  name: string;
  /** The table that it numbers, or else its own name. */
  table: string;
  last: string;
  most: string;
}

/** Those that count upwards. */
export async function describeSequences(sql: Sql): Promise<Sequence[]> {
  const { rows } = await sql.query<Sequence>(
    `select name, coalesce(refobjid::regclass::text, name) as "table",
            coalesce(pg_sequence_last_value(seqrelid), seqstart - 1) as last, seqmax as most
     from (select c.oid, ${NAME} as name from ${OURS}) ours join pg_sequence on seqrelid = ours.oid
     left join pg_depend on classid = 'pg_class'::regclass and objid = ours.oid and deptype in ('a', 'i')
     where seqincrement > 0`,
  );
  return rows;
}

export async function setSequence(sql: Sql, name: string, last: string): Promise<void> {
  // Unlike a bare `setval`, one that follows a restart is undone with the transaction.
  await sql.query(`alter sequence ${name} restart`);
  await sql.query("select setval($1, $2)", [name, last]);
}

/** Statements that set aside the tables' foreign keys and triggers, and that bring them back. */
export async function listChecks(sql: Sql, tables: Table[]): Promise<{ off: string; on: string }[]> {
  const { rows } = await sql.query<{ off: string; on: string }>(
    `select format('alter table %s drop constraint %I', conrelid::regclass, conname) as off,
            format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as "on"
     from pg_constraint where contype = 'f' and conrelid = any($1::regclass[])
     union all
     select format('alter table %s disable trigger %I', tgrelid::regclass, tgname),
            format('alter table %s enable trigger %I', tgrelid::regclass, tgname)
     from pg_trigger where not tgisinternal and tgenabled = 'O' and tgrelid = any($1::regclass[])`,
    [tables.map(({ name }) => name)],
  );
  return rows;
}

export function copyTarget({ name, columns }: Table): string {
  return `${name} (${columns.join(", ")})`;
}
