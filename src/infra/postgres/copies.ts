import { randomBytes } from "node:crypto";
import pg from "pg";
import type { Settings } from "../config/settings.ts";
import type { Log } from "../log.ts";
import { shareConnections } from "./budget.ts";
import { createPool, databaseName, dropDatabase, withClient, withDatabaseName } from "./database.ts";
import type { Storage } from "./storage.ts";

/**
 * Copies a scratch database, which is much quicker than making another. The copy is dropped on closing.
 * Postgres copies only a database that nobody is connected to, so the original's connections are ended.
 */
export async function copyScratch(original: Storage, settings: Settings, log: Log): Promise<Storage> {
  const template = databaseName(original.url);
  const name = `${template.slice(0, 50)}_${randomBytes(4).toString("hex")}`;
  await withClient(original.serverUrl, async (client) => {
    await client.query(
      "select pg_terminate_backend(pid) from pg_stat_activity where datname = $1 and usename = current_user",
      [template],
    );
    await client.query(
      `create database ${pg.escapeIdentifier(name)} template ${pg.escapeIdentifier(template)}`,
    );
  });
  const url = withDatabaseName(original.url, name);
  const db = createPool(url, log, { max: shareConnections(settings).main });
  return {
    ...original,
    db,
    url,
    async close() {
      await db.end();
      await dropDatabase(original.serverUrl, name);
    },
  };
}
