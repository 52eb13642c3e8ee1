import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { SetupError } from "../../../domain/errors.ts";
import { errorText } from "../../../domain/text.ts";
import type { Log } from "../../log.ts";
import { repeat, SECOND_MS } from "../../time.ts";
import { Cluster, SUPERUSER } from "./cluster.ts";
import { isAlive } from "./processes.ts";

/** A socket's whole path must fit in about 100 bytes. */
const MAX_SOCKET_FOLDER_BYTES = 85;

export interface EmbeddedServer {
  /** Of the server's maintenance database. */
  url: string;
  /** Stops the server if no other process is using it. */
  leave(): Promise<void>;
}

async function locked(folder: string, work: () => Promise<void>): Promise<void> {
  const release = await lock(folder, {
    lockfilePath: join(folder, "lock"),
    stale: 10 * SECOND_MS,
    retries: { retries: 3000, factor: 1, minTimeout: 100 },
    // Postgres has its own guard against two servers on one directory.
    onCompromised: () => {},
  });
  try {
    await work();
  } finally {
    await release().catch(() => {});
  }
}

function prepareFolder(dataDir: string): string {
  const folder = join(dataDir, "postgres");
  try {
    fs.mkdirSync(join(folder, "users"), { recursive: true, mode: 0o700 });
    fs.chmodSync(folder, 0o700);
    return folder;
  } catch (error) {
    throw new SetupError(`DATA_DIR must be a folder that you own and can write to: ${errorText(error)}`);
  }
}

function shortPathTo(folder: string): { path: string; remove(): void } {
  if (Buffer.byteLength(folder) <= MAX_SOCKET_FOLDER_BYTES) return { path: folder, remove: () => {} };
  const holder = fs.mkdtempSync("/tmp/deskhand-");
  fs.symlinkSync(folder, join(holder, "db"));
  return { path: join(holder, "db"), remove: () => fs.rmSync(holder, { recursive: true, force: true }) };
}

/** Starts the private Postgres in `dataDir`, or joins the processes that already use it. */
export async function joinEmbeddedServer(dataDir: string, log: Log): Promise<EmbeddedServer> {
  const folder = prepareFolder(dataDir);
  const users = join(folder, "users");
  const ownEntry = join(users, `${process.pid}-${randomUUID()}`);
  const cluster = new Cluster(folder);
  const socketFolder = shortPathTo(cluster.dataFolder);
  const url = `postgres://${SUPERUSER}@localhost:5432/postgres?sslmode=disable&host=${encodeURIComponent(socketFolder.path)}`;

  await locked(folder, async () => {
    await cluster.ensureRunning(url);
    fs.writeFileSync(ownEntry, "");
  });

  const watchdog = repeat(
    SECOND_MS,
    async () => {
      if (cluster.pid() !== null) return;
      log.warn("The embedded database has stopped; starting it again");
      await locked(folder, () => cluster.ensureRunning(url));
    },
    (error) => log.error({ error: errorText(error) }, "The embedded database could not be restarted"),
  );

  return {
    url,
    async leave() {
      await watchdog.stop();
      await locked(folder, async () => {
        fs.rmSync(ownEntry, { force: true });
        for (const entry of fs.readdirSync(users)) {
          if (!isAlive(Number.parseInt(entry, 10))) fs.rmSync(join(users, entry));
        }
        if (fs.readdirSync(users).length === 0) await cluster.stop();
      });
      socketFolder.remove();
    },
  };
}
