import pg from "pg";
import { errorText } from "../../domain/text.ts";
import type { Log } from "../log.ts";
import type { AdaptingOptions } from "./adapting-pool.ts";
import { FEWEST_MAIN } from "./budget.ts";
import { CONNECT_LIMIT_MS, firstStatement, openConnection } from "./connection.ts";
import { SharingPool } from "./pool.ts";

/**
 * The pool, or one transaction. A statement that is given as text with values is prepared, and so parsed and planned
 * once for each connection. Give it as `{text, values}` when it may be slow, or its best plan depends on the values.
 */
export interface Sql {
  query<Row extends pg.QueryResultRow>(
    statement: string | pg.QueryConfig,
    values?: unknown[],
  ): Promise<pg.QueryResult<Row>>;
}

export type Database = pg.Pool;

export const MINIMUM_VERSION = 15;

export interface PoolOptions extends Partial<AdaptingOptions> {
  searchPath?: string;
}

/** As a statement, since a pooler refuses settings that come with the login. */
function sessionSettings(url: string, searchPath: string | undefined): string {
  // A frozen process must not keep row locks from the worker that takes over.
  const timeout = "idle_in_transaction_session_timeout";
  return [
    ...(url.includes(`${timeout}=`) ? [] : [`set ${timeout} = '10s'`]),
    ...(searchPath ? [`set search_path = ${searchPath}`] : []),
  ].join("; ");
}

export function createPool(url: string, log: Log, { searchPath, ...options }: PoolOptions = {}): Database {
  const settings = sessionSettings(url, searchPath);
  const pool = new SharingPool({
    connectionString: url,
    max: 16,
    fewest: FEWEST_MAIN,
    keepAlive: true,
    connectionTimeoutMillis: CONNECT_LIMIT_MS,
    // The pool hands out a new client only once this has succeeded.
    onConnect: (client) => {
      // The pool listens only to idle clients. One that is in use would end the process when Postgres restarts.
      client.on("error", () => {});
      return firstStatement(client as pg.Client, settings);
    },
    onShortage: (connections) =>
      log.warn(
        { connections },
        "Postgres or its pooler has no more connections, so work shares those that it has. Raise that limit, or lower DATABASE_CONNECTIONS",
      ),
    ...options,
  });
  pool.on("error", (error) => log.debug({ error: errorText(error) }, "An idle database connection was lost"));
  return pool;
}

export interface Transaction extends Sql {
  /** For what must not run before the transaction's rows exist, such as a wake-up. It must not fail. */
  afterCommit(step: () => Promise<void>): void;
}

export async function transaction<Result>(
  db: Database,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  const client = await db.connect();
  const afterwards: (() => Promise<void>)[] = [];
  let result: Result;
  let broken = false;
  try {
    // Not awaited, so that it travels with the first statement. If it fails, so does that.
    client.query("begin").catch(() => {});
    result = await work({
      query: (statement, values) => client.query(statement, values),
      afterCommit: (step) => afterwards.push(step),
    });
    await client.query("commit");
  } catch (error) {
    await client.query("rollback").catch(() => {
      broken = true;
    });
    throw error;
  } finally {
    client.release(broken);
  }
  await Promise.all(afterwards.map((step) => step()));
  return result;
}

/** The same on a connection of the caller's own, which it must close if this fails. */
export async function transactionOn(
  connection: Sql,
  work: (tx: Transaction) => Promise<unknown>,
): Promise<void> {
  const afterwards: (() => Promise<void>)[] = [];
  await connection.query("begin");
  await work({
    query: (statement, values) => connection.query(statement, values),
    afterCommit: (step) => afterwards.push(step),
  });
  await connection.query("commit");
  await Promise.all(afterwards.map((step) => step()));
}

export async function maybeOne<Row extends pg.QueryResultRow>(
  sql: Sql,
  text: string,
  values?: unknown[],
): Promise<Row | null> {
  return (await sql.query<Row>(text, values)).rows[0] ?? null;
}

export async function one<Row extends pg.QueryResultRow>(
  sql: Sql,
  text: string,
  values?: unknown[],
): Promise<Row> {
  const row = await maybeOne<Row>(sql, text, values);
  if (!row) throw new Error(`Expected a row from: ${text.trim().split("\n")[0]}`);
  return row;
}

/** Holds off every other transaction that names the same key, until this one ends. */
export async function lockKey(sql: Sql, key: string): Promise<void> {
  await sql.query("select pg_advisory_xact_lock(hashtextextended($1, 0))", [key]);
}

/** The same until the connection ends, which it also does if this process is killed. */
export async function lockKeyForSession(sql: Sql, key: string): Promise<void> {
  await sql.query("select pg_advisory_lock(hashtextextended($1, 0))", [key]);
}

/** Runs `work` on a connection of its own, outside any pool. */
export async function withClient<Result>(
  url: string,
  work: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  const { client } = await openConnection(url);
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}

export function databaseName(url: string): string {
  return new pg.Client({ connectionString: url }).database ?? "postgres";
}

export function userName(url: string): string {
  return new pg.Client({ connectionString: url }).user ?? "";
}

export function withDatabaseName(url: string, name: string): string {
  const changed = new URL(url);
  changed.pathname = `/${encodeURIComponent(name)}`;
  return changed.href;
}

/** Creates a database beside the one at `serverUrl` unless it exists, and returns its URL. */
export async function ensureDatabase(serverUrl: string, name: string): Promise<string> {
  await withClient(serverUrl, async (client) => {
    await lockKeyForSession(client, `create database ${name}`);
    if (await maybeOne(client, "select from pg_database where datname = $1", [name])) return;
    await client.query(`create database ${pg.escapeIdentifier(name)} template template0 encoding 'UTF8'`);
  });
  return withDatabaseName(serverUrl, name);
}

export async function dropDatabase(serverUrl: string, name: string): Promise<void> {
  await withClient(serverUrl, (client) =>
    client.query(`drop database ${pg.escapeIdentifier(name)} with (force)`),
  );
}

/** Something that runs in a transaction which its caller begins, such as a turn's commit. */
export type TransactionStep<Result> = (tx: Transaction) => Promise<Result>;
