import { randomBytes } from "node:crypto";
import { SetupError } from "../../domain/errors.ts";
import { errorText } from "../../domain/text.ts";
import type { Settings } from "../config/settings.ts";
import { LOCALHOST_IN_CONTAINER, NO_POSTGRES_IN_IMAGE, pointsAtContainer } from "../container.ts";
import type { Log } from "../log.ts";
import { shareConnections } from "./budget.ts";
import {
  createPool,
  type Database,
  databaseName,
  dropDatabase,
  ensureDatabase,
  maybeOne,
  withClient,
} from "./database.ts";
import { MissingPrograms } from "./embedded/binaries.ts";
import { type EmbeddedServer, joinEmbeddedServer } from "./embedded/server.ts";
import { cannotConnect, isOutOfConnections } from "./failures.ts";
import { migrate, refuseNewerSchema } from "./migrate.ts";
import { refuseTransactionPooler } from "./pooler.ts";

/** `demo-if-empty` picks the demo when the real database holds no records and no help pages. `scratch` is a copy of the demo that is dropped on closing. */
export type DataChoice = "real" | "demo" | "demo-if-empty" | "scratch";

export interface Storage {
  db: Database;
  url: string;
  /** Of the real database, from which those beside it are made and dropped. */
  serverUrl: string;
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

/** Before anything is written or locked. */
async function usable(url: string, settings: Settings): Promise<string> {
  await refuseTransactionPooler(url).catch((error) => {
    if (error instanceof SetupError) throw error;
    const isMisdirected = error.code === "ECONNREFUSED" && pointsAtContainer(settings, url);
    const otherWay = settings.DESKHAND_CONTAINER === "on" ? "" : ", or unset it to use the embedded database";
    throw cannotConnect(
      "DATABASE_URL",
      error,
      isMisdirected ? LOCALHOST_IN_CONTAINER : `Correct it${otherWay}.`,
      url,
    );
  });
  return url;
}

function startEmbedded({ DATA_DIR, DESKHAND_CONTAINER }: Settings, log: Log): Promise<EmbeddedServer> {
  return joinEmbeddedServer(DATA_DIR, log).catch((error) => {
    const isBareImage = error instanceof MissingPrograms && DESKHAND_CONTAINER === "on";
    throw isBareImage ? new SetupError(NO_POSTGRES_IN_IMAGE) : error;
  });
}

/** No privilege, a read-only server, no schema to create in, or another program's table under one of our names. */
const REFUSALS = ["42501", "25006", "3F000", "42P07"];

function explainRefusal(error: Error & { code?: string }): never {
  if (isOutOfConnections(error)) throw cannotConnect("DATABASE_URL", error, "");
  if (!REFUSALS.includes(error.code ?? "")) throw error;
  throw new SetupError(
    `Cannot set up Deskhand's tables: ${errorText(error)}. DATABASE_URL must name a writable database of its own, and that database's owner.`,
  );
}

/** The demo has a database of its own, beside the real one. */
async function demoDatabase(realUrl: string, suffix: string): Promise<string> {
  const name = `${databaseName(realUrl)}_${suffix}`;
  const url = await ensureDatabase(realUrl, name).catch((error) => {
    throw new SetupError(
      `Cannot create the demo's database ${name}: ${errorText(error)}. Create it, or unset DATABASE_URL.`,
    );
  });
  await withClient(url, async () => {}).catch((error) => {
    const remedy = "If DATABASE_URL leads to a pooler, add that database to it, or use the direct address.";
    throw cannotConnect(`the demo's database ${name}`, error, remedy);
  });
  return url;
}

/** Connects to Postgres, starting the embedded server if there is no other, and brings the tables up to date. */
export async function openDatabase(
  settings: Settings,
  choice: DataChoice,
  demo: DemoData,
  log: Log,
): Promise<Storage> {
  const embedded = settings.DATABASE_URL ? null : await startEmbedded(settings, log);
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
      : await usable(settings.DATABASE_URL ?? "", settings);
    const isDemo =
      choice === "demo-if-empty" ? !(await hasRows(realUrl, demo.recordTables)) : choice !== "real";
    const url = isDemo
      ? await demoDatabase(realUrl, choice === "scratch" ? randomBytes(4).toString("hex") : "demo")
      : realUrl;
    if (choice === "scratch") dropScratch = () => dropDatabase(realUrl, databaseName(url));
    db = createPool(url, log, { max: shareConnections(settings).main });
    await migrate(url, db).catch(explainRefusal);
    if (isDemo) await demo.seed(db);
    return { db, url, serverUrl: realUrl, isDemo, close };
  } catch (error) {
    await close();
    throw error;
  }
}
