import { copyOut } from "../../infra/postgres/bulk.ts";
import { withClient } from "../../infra/postgres/database.ts";
import { MIGRATIONS_TABLE } from "../../infra/postgres/migrate.ts";
import { copyTarget, listSequences, listTables, PORTABLE_SESSION } from "./catalogue.ts";
import { type Backup, FORMAT, type Manifest, writeBackup } from "./file.ts";

/** Every table as it stood at one moment. Nothing that the bot does waits for it. */
export function withSnapshot<Result>(
  url: string,
  work: (backup: Backup) => Promise<Result>,
): Promise<Result> {
  return withClient(url, async (connection) => {
    await connection.query(PORTABLE_SESSION);
    await connection.query("begin isolation level repeatable read read only");
    const tables = await listTables(connection);
    // A migration must not rewrite a table that has not been read yet.
    await connection.query(`lock ${tables.map(({ name }) => name)} in access share mode`);
    const { rows } = await connection.query<{ name: string }>(
      `select name from ${MIGRATIONS_TABLE} order by id`,
    );
    const manifest = {
      ...FORMAT,
      createdAt: new Date().toISOString(),
      migrations: rows.map(({ name }) => name),
      tables,
      // Sequences are outside any snapshot. Read after it began, they are past every id in it.
      sequences: await listSequences(connection),
    };
    async function* pieces(): Backup["pieces"] {
      for (const table of tables) {
        yield* copyOut(connection, copyTarget(table));
        yield null;
      }
    }
    return work({ manifest, pieces: pieces() });
  });
}

export function backUp(url: string, path: string, signal?: AbortSignal): Promise<Manifest> {
  return withSnapshot(url, async (backup) => {
    await writeBackup(path, backup, signal);
    return backup.manifest;
  });
}
