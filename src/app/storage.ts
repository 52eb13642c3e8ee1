import { randomBytes } from "node:crypto";
import { findCustomer } from "../customers/store.ts";
import { seedDemo } from "../demo/seed.ts";
import { SetupError } from "../domain/errors.ts";
import type { Customer } from "../domain/records.ts";
import { errorText } from "../domain/text.ts";
import type { Settings } from "../infra/config/settings.ts";
import type { Log } from "../infra/log.ts";
import {
  createPool,
  type Database,
  databaseName,
  dropDatabase,
  ensureDatabase,
  maybeOne,
  withClient,
} from "../infra/postgres/database.ts";
import { joinEmbeddedServer } from "../infra/postgres/embedded/server.ts";
import { migrate, refuseNewerSchema } from "../infra/postgres/migrate.ts";

/** `demo-if-empty` picks the demo when the real database holds no records and no help pages. `scratch` is a copy of the demo that is dropped on closing. */
export type DataChoice = "real" | "demo" | "demo-if-empty" | "scratch";

export interface Storage {
  db: Database;
  url: string;
  isDemo: boolean;
  close(): Promise<void>;
}

function hasRecords(url: string): Promise<boolean> {
  return withClient(url, async (client) => {
    // A newer release may keep its records in other tables, and its database must not pass for an empty one.
    await refuseNewerSchema(client);
    if (!(await maybeOne(client, "select where to_regclass('tickets') is not null"))) return false;
    return (
      (await maybeOne(
        client,
        "select where exists (select from customers) or exists (select from tickets) or exists (select from help_pages)",
      )) !== null
    );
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
export async function openStorage(settings: Settings, choice: DataChoice, log: Log): Promise<Storage> {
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
    const isDemo = choice === "demo-if-empty" ? !(await hasRecords(realUrl)) : choice !== "real";
    const url = isDemo
      ? await demoDatabase(realUrl, choice === "scratch" ? randomBytes(4).toString("hex") : "demo")
      : realUrl;
    if (choice === "scratch") dropScratch = () => dropDatabase(realUrl, databaseName(url));
    db = createPool(url, log);
    await migrate(url, db).catch(explainRefusal);
    if (isDemo) await seedDemo(db);
    return { db, url, isDemo, close };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function requireKnownCustomer({ db, isDemo }: Storage, id: number): Promise<Customer> {
  const customer = await findCustomer(db, id);
  if (!customer)
    throw new SetupError(
      `There is no customer ${id}.${isDemo ? "" : " For the sample customers, add --demo."}`,
    );
  return customer;
}
