import pg from "pg";

// `xmin` is the transaction that wrote a row, so the count and the newest `xmin` together change with every write.
const versionOf = (rows) => `(select count(*) || ':' || coalesce(max(xmin::text::bigint), 0) from ${rows})`;

// Ids under 16384 are Postgres's own. Sequences are left out, because BullMQ makes one when a queue is first used.
const DEFINITIONS = [
  "pg_namespace",
  "pg_class where relkind <> 'S'",
  "pg_attribute where attrelid >= 16384 and attrelid not in (select seqrelid from pg_sequence)",
  "pg_constraint",
  "pg_trigger",
  "pg_rewrite",
  "pg_proc where oid >= 16384",
  "pg_statistic",
  "pg_database where starts_with(datname, current_database())",
  "pg_db_role_setting where setdatabase = (select oid from pg_database where datname = current_database())",
];

/** A query whose answer changes with anything in a database but its rows and sequences. */
export const DEFINITIONS_VERSION = `select concat_ws(' ', ${DEFINITIONS.map(versionOf)}) as version`;

async function refillOf(db, { name, columns }) {
  const { rows } = await db.query(`select array_agg(t::text)::text as saved from ${name} t`);
  const [{ saved }] = rows;
  if (saved === null) return `delete from ${name}`;
  return `delete from ${name}; insert into ${name} (${columns}) overriding system value
          select ${columns} from unnest(${pg.escapeLiteral(saved)}::${name}[])`;
}

/** The SQL that tells which tables of a copy of this database have changed, and that puts each back. */
export async function takeSnapshot(db) {
  const { rows: tables } = await db.query(
    `select attrelid::regclass::text as name, string_agg(quote_ident(attname), ', ') as columns
     from pg_stat_user_tables join pg_attribute on attrelid = relid
     where attnum > 0 and not attisdropped and attgenerated = '' group by attrelid`,
  );
  const { rows: settings } = await db.query(
    `select format('setval(%L, %s, %L)', format('%I.%I', schemaname, sequencename),
                   coalesce(last_value, start_value), last_value is not null) as call
     from pg_sequences`,
  );
  return {
    tableVersions: `select array[${tables.map(({ name }) => versionOf(name))}] as versions`,
    refills: await Promise.all(tables.map((table) => refillOf(db, table))),
    sequences: `select ${settings.map(({ call }) => call)}`,
  };
}
