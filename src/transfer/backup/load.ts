import { SetupError } from "../../domain/errors.ts";
import { copyIn } from "../../infra/postgres/bulk.ts";
import { one, type Sql, withClient } from "../../infra/postgres/database.ts";
import type { Traces } from "../../infra/postgres/traces.ts";
import { MODEL_TRACES } from "../../models/restore.ts";
import { TOOL_TRACES } from "../../tools/restore.ts";
import {
  copyTarget,
  listChecks,
  listSequences,
  listTables,
  PORTABLE_SESSION,
  setSequence,
  type Table,
} from "./catalogue.ts";
import { type Backup, damaged } from "./file.ts";

/** Postgres holds a row in memory several times over. The longest that Deskhand stores is a help page with its vectors. */
const MAX_ROW_BYTES = 100_000_000;

export type Finish<Result> = (sql: Sql, rows: number) => Promise<Result>;

/** What `doctor`, `status` and `tools` leave in a database. It does not count as use. */
const TRACES: Traces = {
  // These are made again when they are needed.
  "public.adapter_state": { where: "starts_with(key, 'pause:')" },
  "public.business_hours": {},
  "public.model_prices": {},
  "public.plugin_problems": {},
  "public.policy_mistakes": {},
  "public.remembered_queries": {},
  "public.reporting_login": {},
  ...MODEL_TRACES,
  ...TOOL_TRACES,
};

function rowsInUse(table: string): string {
  const trace = TRACES[table];
  const isTrace = trace ? (trace.where ?? "true") : "false";
  return `select from ${table} where (${isTrace}) is not true`;
}

/** Empties tables that hold only traces. Returns the statements that put back what is kept. */
async function takeOutTraces(sql: Sql, tables: Table[]): Promise<{ text: string; values: string[] }[]> {
  const statements = [];
  for (const { name } of tables) {
    const trace = TRACES[name];
    if (!trace) continue;
    const { json } = await one<{ json: string | null }>(
      sql,
      `with gone as (delete from ${name} returning *) select json_agg(gone)::text as json from gone`,
    );
    if (!json || !trace.putBack) continue;
    const kept = `select * from json_populate_recordset(null::${name}, $1)`;
    statements.push({ text: `with kept as (${kept}) ${trace.putBack}`, values: [json] });
  }
  return statements;
}

export async function refuseIfInUse(sql: Sql, tables: Table[]): Promise<void> {
  const { rows } = await sql.query<{ place: number }>(
    tables
      .map(({ name }, place) => `select ${place} as place where exists (${rowsInUse(name)})`)
      .join(" union all "),
  );
  if (rows.length === 0) return;
  const names = rows.map(({ place }) => tables[place]?.name.replace("public.", "")).join(", ");
  throw new SetupError(`This database holds data, in ${names}. Point DATABASE_URL or DATA_DIR at a new one.`);
}

/** Only names that the catalogue has go into a statement. */
function refuseUnknown(wanted: Table[], tables: Table[]): void {
  for (const { name, columns } of wanted) {
    const here = tables.find((table) => table.name === name);
    if (!here || columns.some((column) => !here.columns.includes(column)))
      throw new SetupError(
        `The backup's table ${name} is missing here, or has other columns. Create it first, or upgrade Deskhand.`,
      );
  }
}

async function* oneTable(pieces: Backup["pieces"]): AsyncGenerator<string> {
  let rowBytes = 0;
  for (;;) {
    const { done, value } = await pieces.next();
    if (done) throw damaged("it ends before its last table");
    if (value === null) return;
    const lastRowEnd = value.lastIndexOf("\n");
    rowBytes = (lastRowEnd < 0 ? rowBytes : 0) + Buffer.byteLength(value.slice(lastRowEnd + 1));
    if (rowBytes > MAX_ROW_BYTES) throw damaged(`a row is over ${MAX_ROW_BYTES / 1e6} MB`);
    yield value;
  }
}

/** Fills an empty database that has the backup's schema, in one transaction, whose last step is `finish`. */
export function load<Result>(
  url: string,
  { manifest, pieces }: Backup,
  finish: Finish<Result>,
): Promise<Result> {
  return withClient(url, async (connection) => {
    await connection.query(PORTABLE_SESSION);
    await connection.query("begin");
    const tables = await listTables(connection);
    await connection.query(`lock ${tables.map(({ name }) => name)}`);
    await refuseIfInUse(connection, tables);
    refuseUnknown(manifest.tables, tables);
    // Tables may then come in any order, and no trigger does its work a second time.
    const checks = await listChecks(connection, tables);
    for (const { off } of checks) await connection.query(off);
    const puttingBack = await takeOutTraces(connection, tables);
    let rows = 0;
    for (const table of manifest.tables)
      rows += await copyIn(connection, copyTarget(table), oneTable(pieces));
    // Reading to the end is what verifies the checksum.
    if (!(await pieces.next()).done) throw damaged("it goes on after its last table");
    for (const { on } of checks) await connection.query(on);
    for (const name of Object.keys(await listSequences(connection))) {
      const last = manifest.sequences[name];
      if (last) await setSequence(connection, name, last);
    }
    for (const statement of puttingBack) await connection.query(statement);
    await connection.query(`analyze ${tables.map(({ name }) => name)}`);
    const result = await finish(connection, rows);
    await connection.query("commit");
    return result;
  });
}
