import { readdir } from "node:fs/promises";
import { parse } from "node:path";
import { runMigrations as migrateQueue } from "bullmq";
import { runner as migrateTables } from "node-pg-migrate";
import { SetupError } from "../../domain/errors.ts";
import { packagePath } from "../package-path.ts";
import { Checkpoints } from "./checkpoints.ts";
import { type Database, lockKeyForSession, MINIMUM_VERSION, one, type Sql, withClient } from "./database.ts";

export const MIGRATIONS_TABLE = "deskhand_migrations";

export async function knownMigrations(): Promise<string[]> {
  return (await readdir(packagePath("migrations"))).map((file) => parse(file).name).sort();
}

async function refuseUnfitDatabase(sql: Sql): Promise<void> {
  const server = await one<{ version: number; encoding: string; migrated: boolean }>(
    sql,
    `select current_setting('server_version_num')::int / 10000 as version,
            current_setting('server_encoding') as encoding, to_regclass($1) is not null as migrated`,
    [MIGRATIONS_TABLE],
  );
  if (server.version < MINIMUM_VERSION || server.encoding !== "UTF8") {
    throw new SetupError(
      `DATABASE_URL must name a UTF8 database on Postgres ${MINIMUM_VERSION} or later, ` +
        `not a ${server.encoding} one on ${server.version}.`,
    );
  }
  if (!server.migrated) return;
  const known = await knownMigrations();
  const { rowCount } = await sql.query(`select from ${MIGRATIONS_TABLE} where name <> all($1)`, [known]);
  if (rowCount) throw new SetupError("This database was last used by a newer Deskhand. Upgrade this one.");
}

/**
 * Brings our tables, the checkpointer's and BullMQ's up to date, or ours only `count` migrations further.
 * Any number of processes may call it at once.
 */
export async function migrate(url: string, db: Database, count = Number.POSITIVE_INFINITY): Promise<void> {
  await withClient(url, async (client) => {
    await lockKeyForSession(client, "deskhand migrations");
    await refuseUnfitDatabase(client);
    await migrateTables({
      dbClient: client,
      dir: packagePath("migrations"),
      migrationsTable: MIGRATIONS_TABLE,
      direction: "up",
      count,
      singleTransaction: true,
      noLock: true,
      log: () => {},
    });
    await new Checkpoints(db).setup();
    await migrateQueue(client);
  });
}
