import { SetupError } from "../../../domain/errors.ts";
import { copyIn } from "../../../infra/postgres/bulk.ts";
import { type Sql, withClient } from "../../../infra/postgres/database.ts";
import {
  copyTarget,
  listChecks,
  listSequences,
  listTables,
  PORTABLE_SESSION,
  type Table,
} from "./catalogue.ts";
import { type Backup, damaged } from "./file.ts";

export async function refuseIfInUse(sql: Sql, tables: Table[]): Promise<void> {
  const { rows } = await sql.query<{ place: number }>(
    tables
      .map(({ name }, place) => `select ${place} as place where exists (select from ${name})`)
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
  for (;;) {
    const { done, value } = await pieces.next();
    if (done) throw damaged("it ends before its last table");
    if (value === null) return;
    yield value;
  }
}

/** Fills an empty database that has the backup's schema, in one transaction. Returns the number of rows. */
export function load(url: string, { manifest, pieces }: Backup): Promise<number> {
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
    let rows = 0;
    for (const table of manifest.tables)
      rows += await copyIn(connection, copyTarget(table), oneTable(pieces));
    // Reading to the end is what verifies the checksum.
    if (!(await pieces.next()).done) throw damaged("it goes on after its last table");
    for (const { on } of checks) await connection.query(on);
    for (const name of Object.keys(await listSequences(connection))) {
      const last = manifest.sequences[name];
      if (!last) continue;
      // Unlike a bare `setval`, one that follows a restart is undone with the transaction.
      await connection.query(`alter sequence ${name} restart`);
      await connection.query("select setval($1, $2)", [name, last]);
    }
    await connection.query(`analyze ${tables.map(({ name }) => name)}`);
    await connection.query("commit");
    return rows;
  });
}
