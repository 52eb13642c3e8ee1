import { isDeepStrictEqual } from "node:util";
import type { Sql } from "../postgres/database.ts";
import type { Mentions } from "./mentions.ts";

const ROWS_AT_ONCE = 50;

export interface Rewriting<Row> {
  table: string;
  select: string;
  /** It must use `$1`, which is the sieve, if one is given. */
  where: string;
  sieve?: string;
  /** Fewer than usual, where a row can be megabytes long. */
  rowsAtOnce?: number;
  /** The new values of the columns that may change. */
  change(row: Row): Partial<Record<keyof Row, unknown>>;
  /** What to note in `rewritten` of a row that changed, as SQL. */
  note?: { conversation_id?: string; post_id?: string; turn_id?: string };
}

/** What has changed is noted in a table, since a common phrase can be in more rows than memory would hold. */
export async function startRewriting(sql: Sql): Promise<void> {
  await sql.query(
    "create temporary table rewritten (conversation_id uuid, post_id bigint, turn_id uuid) on commit drop",
  );
}

function asParameter(value: unknown): unknown {
  return typeof value === "object" && value !== null && !Buffer.isBuffer(value)
    ? JSON.stringify(value)
    : value;
}

/** Passes rows through `change` a few at a time, and returns how many came out different. */
export async function rewrite<Row extends object>(
  sql: Sql,
  { table, select, where, sieve, rowsAtOnce = ROWS_AT_ONCE, change, note }: Rewriting<Row>,
): Promise<number> {
  await sql.query({
    text: `declare found no scroll cursor for select ctid, ${select} from ${table} where ${where} for no key update`,
    values: sieve === undefined ? [] : [sieve],
  });
  let count = 0;
  for (;;) {
    const { rows } = await sql.query<Row & { ctid: string }>(`fetch ${rowsAtOnce} from found`);
    if (rows.length === 0) break;
    for (const row of rows) {
      const changes = Object.entries(change(row)).filter(
        ([column, value]) => !isDeepStrictEqual(value, row[column as keyof Row]),
      );
      if (changes.length === 0) continue;
      const update = `update ${table} set ${changes.map(([column], index) => `${column} = $${index + 2}`)} where ctid = $1`;
      await sql.query({
        text: note
          ? `with changed as (${update} returning ${Object.values(note)})
             insert into rewritten (${Object.keys(note)}) table changed`
          : update,
        values: [row.ctid, ...changes.map(([, value]) => asParameter(value))],
      });
      count++;
    }
  }
  await sql.query("close found");
  return count;
}

export interface WordColumns {
  table: string;
  columns: string[];
  /** They hold a tool's arguments or results, which are JSON of any shape. */
  ofCalls?: boolean;
  /** SQL for the rows to leave alone. */
  unless?: string;
}

/** For columns in which a mention is only words. Returns how many rows changed, by table. */
export async function stripColumns(
  sql: Sql,
  mentions: Mentions,
  tables: WordColumns[],
): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  for (const { table, columns, ofCalls, unless = "false" } of tables) {
    const left = (value: unknown): unknown =>
      ofCalls ? mentions.stripEverywhere(value) : mentions.strip(value);
    counts[table] = await rewrite<Record<string, unknown>>(sql, {
      table,
      select: columns.join(", "),
      where: `concat_ws(' ', ${columns}) ~* $1 and not ${unless}`,
      sieve: mentions.sieve,
      change: (row) => Object.fromEntries(columns.map((column) => [column, left(row[column])])),
    });
  }
  return counts;
}
