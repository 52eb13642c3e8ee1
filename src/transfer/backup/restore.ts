import { randomBytes } from "node:crypto";
import { SetupError } from "../../domain/errors.ts";
import { errorText } from "../../domain/text.ts";
import type { Log } from "../../infra/log.ts";
import { createPool, dropDatabase, ensureDatabase, withClient } from "../../infra/postgres/database.ts";
import { knownMigrations, migrate } from "../../infra/postgres/migrate.ts";
import { failure } from "../failure.ts";
import { listTables } from "./catalogue.ts";
import { type Backup, readBackup, tooNew } from "./file.ts";
import { type Finish, load, refuseIfInUse } from "./load.ts";
import { type Numbering, skipNumbers } from "./numbering.ts";
import { withSnapshot } from "./snapshot.ts";
import { markWaitingWork, type WaitingWork } from "./waiting-work.ts";

export interface Restored {
  rows: number;
  createdAt: string;
  numbering: Numbering;
  waiting: WaitingWork;
}

/** The tables here are past the backup's, so it is brought up to date in a database of its own and copied from there. */
async function loadOlder(url: string, backup: Backup, finish: Finish<Restored>, log: Log): Promise<Restored> {
  await withClient(url, async (sql) => refuseIfInUse(sql, await listTables(sql)));
  const name = `deskhand_restore_${randomBytes(4).toString("hex")}`;
  const scratchUrl = await ensureDatabase(url, name).catch((error) => {
    throw new SetupError(
      `A backup from an older Deskhand needs a temporary database: ${errorText(error)}. ` +
        "Grant CREATEDB, or restore it into the embedded database and back that up.",
    );
  });
  const scratch = createPool(scratchUrl, log);
  try {
    await migrate(scratchUrl, scratch, backup.manifest.migrations.length);
    await load(scratchUrl, backup, async () => {});
    await migrate(scratchUrl, scratch);
    return await withSnapshot(scratchUrl, (current) => load(url, current, finish));
  } finally {
    await scratch.end();
    await dropDatabase(url, name);
  }
}

/** `url` is a database that is migrated and empty. It gets all of the backup or none of it. */
export async function restoreBackup(
  url: string,
  path: string,
  log: Log,
  signal?: AbortSignal,
  extraGap = 0,
): Promise<Restored> {
  const known = await knownMigrations();
  return readBackup(path, signal, async (backup) => {
    const { migrations, createdAt } = backup.manifest;
    if (migrations.some((name, place) => name !== known[place])) throw tooNew();
    const finish: Finish<Restored> = async (sql, rows) => {
      // First, since marking the work makes posts, which are numbered.
      const numbering = await skipNumbers(sql, new Date(createdAt), extraGap);
      return { rows, createdAt, numbering, waiting: await markWaitingWork(sql, new Date(createdAt)) };
    };
    return migrations.length < known.length ? loadOlder(url, backup, finish, log) : load(url, backup, finish);
  }).catch(failure("Nothing was restored."));
}
