import pg from "pg";
import type { Cell, Rows } from "../../domain/analytics.ts";
import { withClient } from "./database.ts";

export interface ReadLimits {
  timeMs: number;
  rows: number;
  bytes: number;
}

export interface ReadOptions {
  limits: ReadLimits;
  timeZone: string;
  /** Plans the statement without running it. */
  planOnly?: boolean | undefined;
}

const { BOOL, INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC } = pg.types.builtins;
const NUMBER_TYPES: number[] = [INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC];

/** All else stays as Postgres wrote it. A date that became a `Date` would move with this process's time zone. */
function parserFor(type: number): (text: string) => Cell {
  if (type === BOOL) return (text) => text === "t";
  if (!NUMBER_TYPES.includes(type)) return (text) => text;
  return (text) => (Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text);
}

function distinct(names: string[]): string[] {
  return names.map((name, index) => (names.indexOf(name) < index ? `${name}_${index + 1}` : name));
}

/**
 * Runs one reading statement that nobody has vouched for. It gets a connection of its own, which is closed without a
 * commit, so no lock or setting outlasts it. As a cursor it can only be a query, and cannot hold a write.
 */
export function readUntrusted(
  url: string,
  statement: string,
  { limits, timeZone, planOnly }: ReadOptions,
): Promise<Rows> {
  return withClient(url, async (client) => {
    await client.query("begin read only");
    await client.query(
      `select set_config('statement_timeout', $1, true), set_config('timezone', $2, true), set_config('datestyle', 'ISO', true),
              set_config('cursor_tuple_fraction', '1', true), set_config('standard_conforming_strings', 'on', true),
              set_config('search_path', concat_ws(', ', nullif(current_setting('search_path'), ''), (
                select string_agg(quote_ident(nspname), ', ') from pg_namespace
                where nspname !~ '^pg_|^information_schema$' and has_schema_privilege(oid, 'usage'))), true),
              case when current_setting('is_superuser') = 'on' then set_config('role', 'pg_read_all_data', true) end`,
      [String(limits.timeMs), timeZone],
    );
    let bytes = 0;
    const { stream } = client.connection;
    stream.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > limits.bytes)
        stream.destroy(new Error(`the result is over the limit of ${limits.bytes / 1e6} MB`));
    });
    // The extended protocol takes one statement and no more.
    await client.query({
      text: `declare answer no scroll cursor for ${statement}`,
      queryMode: "extended",
    } as pg.QueryConfig);
    const { fields, rows } = await client.query<Cell[]>({
      text: `fetch ${planOnly ? 0 : limits.rows + 1} from answer`,
      rowMode: "array",
      types: { getTypeParser: parserFor } as pg.CustomTypesConfig,
    });
    const columns = distinct(fields.map(({ name }) => name));
    const data = rows
      .slice(0, limits.rows)
      .map((row) => Object.fromEntries(columns.map((name, index) => [name, row[index] ?? null])));
    return { columns, data, truncated: rows.length > limits.rows, time_zone: timeZone };
  });
}
