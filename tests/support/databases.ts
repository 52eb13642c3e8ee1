import { randomUUID } from "node:crypto";
import { inject, onTestFinished } from "vitest";
import { createLog } from "../../src/infra/log.ts";
import { createPool, dropDatabase, withClient, withDatabaseName } from "../../src/infra/postgres/database.ts";
import { DEFINITIONS_VERSION } from "./snapshot.ts";

// Cloning a database and warming its connections costs more than most tests do. So a copy of the demo's is
// handed from one test to the next with its rows put back, unless the test did more to it than change rows.

const DEMO = "deskhand_demo";
const log = createLog("silent");
const spares = [];

const endedPool = createPool("", log);
await endedPool.end();

async function clone(template) {
  const server = inject("postgresUrl");
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await withClient(server, (client) => client.query(`create database ${name} template ${template}`));
  const url = withDatabaseName(server, name);
  const pool = createPool(url, log, { idleTimeoutMillis: 0, application_name: name });
  const copy = { name, url, pool, isReusable: template === DEMO, versions: null };
  // A test that cuts connections has usually changed what new ones get.
  pool.on("error", () => {
    copy.isReusable = false;
  });
  if (copy.isReusable) copy.versions = await versionsIn(pool);
  return copy;
}

/** Values that change with every write: one for the definitions, and one for each table. */
async function versionsIn(pool) {
  const [definitions, tables] = await Promise.all(
    [DEFINITIONS_VERSION, inject("demoSnapshot").tableVersions].map((query) => pool.query(query, [])),
  );
  return { definitions: definitions.rows[0].version, tables: tables.rows[0].versions };
}

/** Puts the demo's rows back. False when that would not make the copy as new. */
async function reset(copy) {
  const { pool, name, versions } = copy;
  if (!copy.isReusable || pool.ending || pool.idleCount < pool.totalCount) return false;
  await pool.query(
    `select pg_terminate_backend(pid) from pg_stat_get_activity(null)
     where datid = (select oid from pg_database where datname = $1) and application_name <> $1`,
    [name],
  );
  const now = await versionsIn(pool);
  if (now.definitions !== versions.definitions) return false;

  const { refills, sequences, tableVersions } = inject("demoSnapshot");
  const changed = refills.filter((_, table) => now.tables[table] !== versions.tables[table]);
  // As a replica, Postgres runs no triggers and so checks no foreign keys.
  await pool.query(["set local session_replication_role = replica", ...changed, sequences].join(";"));
  versions.tables = (await pool.query(tableVersions, [])).rows[0].versions;
  return true;
}

async function release(copy) {
  if (await reset(copy).catch(() => false)) return void spares.push(copy);
  if (!copy.pool.ending) await copy.pool.end();
  await dropDatabase(inject("postgresUrl"), copy.name);
}

/** A database of the test's own: by default, migrated and holding the demo data. */
export async function testDatabase({ template = DEMO } = {}) {
  const copy = (template === DEMO && spares.pop()) || (await clone(template));
  // Work that outlives the test finds an ended pool, and not the next test's database.
  let pool = copy.pool;
  const db = new Proxy(pool, {
    get: (_, key) => (typeof pool[key] === "function" ? (...args) => pool[key](...args) : pool[key]),
  });
  onTestFinished(() => {
    pool = endedPool;
    return release(copy);
  });
  const rows = async (text, values?) => (await db.query(text, values)).rows;
  return { url: copy.url, db, rows };
}
