import { readdirSync } from "node:fs";
import { parse } from "node:path";
import { runMigrations as migrateQueue } from "bullmq";
import { runner as migrateTables } from "node-pg-migrate";
import { SetupError } from "../../domain/errors.ts";
import { packagePath } from "../package-path.ts";
import { Checkpoints } from "./checkpoints.ts";
import {
  type Database,
  lockKeyForSession,
  MINIMUM_VERSION,
  maybeOne,
  one,
  type Sql,
  withClient,
} from "./database.ts";

export const MIGRATIONS_TABLE = "deskhand_migrations";

// Read once: an upgrade in place adds files under a process that still runs the old code.
const KNOWN_MIGRATIONS = readdirSync(packagePath("migrations"))
  .filter((file) => /^\d+_.*\.sql$/.test(file))
  .map((file) => parse(file).name)
  .sort();

export async function knownMigrations(): Promise<string[]> {
  return [...KNOWN_MIGRATIONS];
}

/** Why this code must not use the database, if a newer release has migrated it. It only reads. */
export async function newerSchemaProblem(sql: Sql): Promise<string | null> {
  if (!(await maybeOne(sql, "select where to_regclass($1) is not null", [MIGRATIONS_TABLE]))) return null;
  const unknown = await maybeOne<{ name: string }>(
    sql,
    `select name from ${MIGRATIONS_TABLE} where name <> all($1) order by name desc limit 1`,
    [KNOWN_MIGRATIONS],
  );
  if (!unknown) return null;
  return (
    `A newer Deskhand has upgraded this database to ${unknown.name}, and this one knows only up to ${KNOWN_MIGRATIONS.at(-1)}. ` +
    "Upgrade this one, or restore a backup from before the upgrade into a new database. See docs/upgrading.md."
  );
}

export async function refuseNewerSchema(sql: Sql): Promise<void> {
  const problem = await newerSchemaProblem(sql);
  if (problem) throw new SetupError(problem);
}

async function refuseUnfitServer(sql: Sql): Promise<void> {
  const server = await one<{ version: number; encoding: string }>(
    sql,
    `select current_setting('server_version_num')::int / 10000 as version,
            current_setting('server_encoding') as encoding`,
  );
  if (server.version < MINIMUM_VERSION || server.encoding !== "UTF8") {
    throw new SetupError(
      `DATABASE_URL must name a UTF8 database on Postgres ${MINIMUM_VERSION} or later, ` +
        `not a ${server.encoding} one on ${server.version}.`,
    );
  }
}

/**
 * Brings our tables, the checkpointer's and BullMQ's up to date, or ours only `count` migrations further.
 * Any number of processes may call it at once.
 */
export async function migrate(url: string, db: Database, count = Number.POSITIVE_INFINITY): Promise<void> {
  await withClient(url, async (client) => {
    await lockKeyForSession(client, "deskhand migrations");
    await refuseUnfitServer(client);
    await refuseNewerSchema(client);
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
