import type pg from "pg";
import { SetupError } from "../../domain/errors.ts";
import { openConnection } from "./connection.ts";
import { one } from "./database.ts";
import { HOSTING_PAGE } from "./failures.ts";

// Deskhand needs each connection to stay with one process of Postgres: for the migrations' lock, prepared statements,
// an import's temporary tables and the queue's LISTEN.

/** A busy pooler may give a client the same process again by chance, but not time after time. */
const ROUNDS = 3;

/** The way out, for an address that is known to pool by transaction. */
export function knownTransactionPooler(url: string): string | null {
  const { hostname, port } = new URL(url);
  if (/^[^.]+-pooler\..*\.neon\.tech$/.test(hostname)) return "Take -pooler out of its host name.";
  if (/\.supabase\.com?$/.test(hostname) && port === "6543") return "Use port 5432 in place of 6543.";
  return null;
}

function refusal(remedy: string): SetupError {
  return new SetupError(
    `DATABASE_URL leads to a pooler in transaction or statement mode, and Deskhand needs each connection to itself. ${remedy} ${HOSTING_PAGE}`,
  );
}

async function processOf(client: pg.Client): Promise<number> {
  // Some proxies keep a client with one process once it has set something. Nothing reads this setting.
  const query = "select pg_backend_pid() as pid, set_config('deskhand.probe', 'on', false)";
  return (await one<{ pid: number }>(client, query)).pid;
}

async function keepOwnProcesses(first: pg.Client, second: pg.Client): Promise<boolean> {
  const firstPid = await processOf(first);
  const secondPid = await processOf(second);
  if (firstPid === secondPid) return false;
  for (let round = 0; round < ROUNDS; round++) {
    // In the other order, for a pooler that hands out its processes in turn.
    if ((await processOf(second)) !== secondPid || (await processOf(first)) !== firstPid) return false;
  }
  return true;
}

/** Connects, and refuses a pooler that shares a server's connection among clients. Other failures are thrown as they come. */
export async function refuseTransactionPooler(url: string): Promise<void> {
  const known = knownTransactionPooler(url);
  if (known) throw refusal(known);
  const first = await openConnection(url);
  try {
    if (!first.isPooled) return;
    const second = await openConnection(url);
    if (!(await keepOwnProcesses(first.client, second.client).finally(() => second.client.end())))
      throw refusal("Use the server's direct address, or a pooler with pool_mode = session.");
  } finally {
    await first.client.end();
  }
}
