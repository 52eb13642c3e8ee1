import { randomBytes } from "node:crypto";
import { SetupError } from "../../domain/errors.ts";
import { errorText } from "../../domain/text.ts";
import type { Settings } from "../config/settings.ts";
import type { Log } from "../log.ts";
import {
  createPool,
  type Database,
  databaseName,
  dropDatabase,
  ensureDatabase,
  maybeOne,
  withClient,
} from "./database.ts";
import { joinEmbeddedServer } from "./embedded/server.ts";
import { migrate, refuseNewerSchema } from "./migrate.ts";

/** `demo-if-empty` picks the demo when the real database holds no records and no help pages. `scratch` is a copy of the demo that is dropped on closing. */
export type DataChoice = "real" | "demo" | "demo-if-empty" | "scratch";

export interface Storage {
  db: Database;
  url: string;
  isDemo: boolean;
  close(): Promise<void>;
}

export interface DemoData {
  /** A row in any of these makes a database one that is in use. */
  recordTables: string[];
  seed(db: Database): Promise<void>;
}

/** It runs before the migrations, so a table may not exist yet. */
function hasRows(url: string, tables: string[]): Promise<boolean> {
  return withClient(url, async (client) => {
    // A newer release may keep its records in other tables, and its database must not pass for an empty one.
    await refuseNewerSchema(client);
    for (const table of tables) {
      const exists = await maybeOne(client, "select where to_regclass($1) is not null", [table]);
      if (exists && (await maybeOne(client, `select from ${table} limit 1`))) return true;
    }
    return false;
  });
}

async function reachable(url: string): Promise<string> {
  await withClient(url, async () => {}).catch((error) => {
    throw new SetupError(
      `Cannot connect to DATABASE_URL: ${errorText(error)}. Correct it, or unset it to use the embedded database.`,
    );
  });
  return url;
}

/** No privilege, a read-only server, no schema to create in, or another program's table under one of our names. */
const REFUSALS = ["42501", "25006", "3F000", "42P07"];

function explainRefusal(error: Error & { code?: string }): never {
  if (!REFUSALS.includes(error.code ?? "")) throw error;
  throw new SetupError(
    `Cannot set up Deskhand's tables: ${errorText(error)}. DATABASE_URL must name a writable database of its own, and that database's owner.`,
  );
}

/** The demo has a database of its own, beside the real one. */
function demoDatabase(realUrl: string, suffix: string): Promise<string> {
  const name = `${databaseName(realUrl)}_${suffix}`;
  return ensureDatabase(realUrl, name).catch((error) => {
    throw new SetupError(
      `Cannot create the demo's database ${name}: ${errorText(error)}. Create it, or unset DATABASE_URL.`,
    );
  });
}

/** Connects to Postgres, starting the embedded server if there is no other, and brings the tables up to date. */
export async function openDatabase(
  settings: Settings,
  choice: DataChoice,
  demo: DemoData,
  log: Log,
): Promise<Storage> {
  const embedded = settings.DATABASE_URL ? null : await joinEmbeddedServer(settings.DATA_DIR, log);
  let db: Database | undefined;
  let dropScratch: (() => Promise<unknown>) | undefined;
  const close = async (): Promise<void> => {
    await db?.end();
    await dropScratch?.();
    await embedded?.leave();
  };
  try {
    const realUrl = embedded
      ? await ensureDatabase(embedded.url, "deskhand")
      : await reachable(settings.DATABASE_URL ?? "");
    const isDemo =
      choice === "demo-if-empty" ? !(await hasRows(realUrl, demo.recordTables)) : choice !== "real";
    const url = isDemo
      ? await demoDatabase(realUrl, choice === "scratch" ? randomBytes(4).toString("hex") : "demo")
      : realUrl;
    if (choice === "scratch") dropScratch = () => dropDatabase(realUrl, databaseName(url));
    db = createPool(url, log);
    await migrate(url, db).catch(explainRefusal);
    if (isDemo) await demo.seed(db);
    return { db, url, isDemo, close };
  } catch (error) {
    await close();
    throw error;
  }
}
