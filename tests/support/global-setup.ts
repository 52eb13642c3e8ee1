import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStorage } from "../../src/app/storage.ts";
import { loadSettings } from "../../src/infra/config/settings.ts";
import { createLog } from "../../src/infra/log.ts";
import { withClient } from "../../src/infra/postgres/database.ts";
import { joinEmbeddedServer } from "../../src/infra/postgres/embedded/server.ts";
import {
  findOnPath,
  installCommand,
  installFolder,
  installWithConda,
  isExecutable,
} from "../../src/infra/programs.ts";
import { redisServer } from "./redis.ts";
import { takeSnapshot } from "./snapshot.ts";

/** This server is thrown away, and no test crashes it. */
const SPARED_WORK = ["fsync", "full_page_writes", "synchronous_commit", "autovacuum", "jit"];

function findRedis() {
  const prefix = join(installFolder, "redis");
  const installed = join(prefix, "bin", "redis-server");
  const found = findOnPath("redis-server", "valkey-server");
  if (found || isExecutable(installed) || installWithConda("redis-server", prefix)) return found ?? installed;
  throw new Error(`The tests need Redis. Run: ${installCommand({ apt: "redis-server", brew: "redis" })}`);
}

/** One Redis and one Postgres for the whole run, with a migrated copy of the demo data that each test clones. */
export default async function setup({ provide }) {
  const redisProgram = findRedis();
  provide("redisServer", redisProgram);
  const dataDir = mkdtempSync(join(tmpdir(), "deskhand-tests-"));
  const log = createLog("silent");
  const server = await joinEmbeddedServer(dataDir, log);
  await withClient(server.url, async (client) => {
    for (const setting of SPARED_WORK) await client.query(`alter system set ${setting} = off`);
    await client.query("select pg_reload_conf()");
  });
  const template = await openStorage(loadSettings({ DATA_DIR: dataDir }), "demo", log);
  // The desk's tests count the escalations that they cause.
  await template.db.query("truncate escalations restart identity");
  provide("demoSnapshot", await takeSnapshot(template.db));
  await template.close();
  provide("postgresUrl", server.url);
  provide("dataDir", dataDir);
  const redis = await redisServer(redisProgram);
  await redis.start();
  provide("redisUrl", redis.url);
  return async () => {
    await redis.stop();
    await server.leave();
    rmSync(dataDir, { recursive: true, force: true });
  };
}
