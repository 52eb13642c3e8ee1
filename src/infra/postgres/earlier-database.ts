import type { Log } from "../log.ts";
import { Checkpoints } from "./checkpoints.ts";
import { createPool, type Database, type Sql } from "./database.ts";

// A name finds a session's temporary table or view before the real one. So code that knows nothing of this reads
// less than is there, while nothing is copied or locked, and Postgres drops it all when the connection ends.

/** A table whose later rows are hidden, along with the rows that would be deleted with them. */
export interface History {
  name: string;
  /** As SQL: a row `t` is hidden whatever its time, given `moment` as jsonb. */
  isHidden(moment: string): string;
}

export interface EarlierOptions {
  histories: History[];
  /** These tables start empty and can be written to. */
  scratchTables: string[];
}

export interface EarlierDatabase {
  /** One connection, on which Postgres refuses every write but those to the scratch tables. */
  db: Database;
  /** Hides what was added at `at` or later. The histories are given the other fields. */
  goBackTo(moment: { at: Date }): Promise<void>;
}

const MOMENT = "current_setting('deskhand.moment')::jsonb";

interface Relation {
  name: string;
  /** With its schema. */
  real: string;
  /** Of a view. */
  definition: string | null;
  /** The column that says when a row was added. */
  time: string | null;
  /** The rows that a row is deleted with. */
  parents: { name: string; column: string }[];
}

const RELATIONS = `
  select quote_ident(relname) as name, format('%I.%I', current_schema(), relname) as real,
         case when relkind = 'v' then pg_get_viewdef(c.oid) end as definition,
         (select min(attname) from pg_attribute where attrelid = c.oid and attname in ('created_at', 'received_at')) as time,
         (select coalesce(json_agg(json_build_object('name', confrelid::regclass, 'column', quote_ident(attname))), '[]')
          from pg_constraint join pg_attribute on attrelid = conrelid and attnum = conkey[1]
          where conrelid = c.oid and confdeltype = 'c') as parents
  from pg_class c where relnamespace = (select oid from pg_namespace where nspname = current_schema())
    and relkind in ('r', 'v') order by c.oid`;

function rowsBefore({ real, time }: Relation, conditions: string[]): string {
  const isEarlier = time ? [`t.${time} < (select (${MOMENT} ->> 'at')::timestamptz)`] : [];
  return `select * from ${real} t where ${[...isEarlier, ...conditions].join(" and ")}`;
}

/** The relations come oldest first, so that each is made after those that it reads. */
function shadowsOf(relations: Relation[], { histories, scratchTables }: EarlierOptions): string[] {
  const tables: string[] = [];
  const views: string[] = [];
  const filtered = new Set<string>();
  for (const relation of relations) {
    const { name, real, definition } = relation;
    const history = histories.find((one) => one.name === name);
    const conditions = [
      ...(history ? [`not (${history.isHidden(`(select ${MOMENT})`)})`] : []),
      ...relation.parents
        .filter((parent) => filtered.has(parent.name))
        .map(
          ({ name, column }) =>
            `(t.${column} is null or exists (select from ${name} p where p.id = t.${column}))`,
        ),
    ];
    if (scratchTables.includes(name)) tables.push(`create temp table ${name} (like ${real} including all)`);
    else if (definition) views.push(`create temp view ${name} as ${definition}`);
    else if (conditions.length > 0) {
      tables.push(`create temp view ${name} as ${rowsBefore(relation, conditions)}`);
      filtered.add(name);
    }
  }
  return [...tables, ...views];
}

function setMoment(sql: Sql, moment: object): Promise<unknown> {
  return sql.query("select set_config('deskhand.moment', $1, false)", [JSON.stringify(moment)]);
}

/** The caller ends its `db`. */
export function openEarlierDatabase(url: string, log: Log, options: EarlierOptions): EarlierDatabase {
  let current = { at: new Date() };
  const db = createPool(url, log, {
    max: 1,
    fewest: 1,
    idleTimeoutMillis: 0,
    async onConnect(client) {
      client.on("error", () => {});
      const { rows } = await client.query<Relation>(RELATIONS);
      await client.query(shadowsOf(rows, options).join("; "));
      await client.query("set default_transaction_read_only = on; set jit = off");
      await setMoment(client, current);
    },
  });
  return {
    db,
    async goBackTo(moment) {
      current = moment;
      await setMoment(db, moment);
    },
  };
}

/** For runs that nothing follows. */
export class UnsavedCheckpoints extends Checkpoints {
  override async put(
    ...[config, checkpoint]: Parameters<Checkpoints["put"]>
  ): ReturnType<Checkpoints["put"]> {
    config.configurable?.onCheckpoint?.(checkpoint.id);
    return config;
  }
}
