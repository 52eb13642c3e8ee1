import pg from "pg";
import { SECOND_MS, TimedOut, within } from "../time.ts";

export const CONNECT_LIMIT_MS = 5 * SECOND_MS;

/** A pooler whose connections are all taken lets a client in, and then leaves it waiting for minutes. */
export class NoFreeConnection extends Error {
  constructor() {
    super("the server let Deskhand in, but had no free connection for it");
  }
}

/** A connection's first statement, which shows that a server stands behind it. */
export async function firstStatement<Row extends pg.QueryResultRow>(
  client: pg.Client,
  text: string,
  limitMs = CONNECT_LIMIT_MS,
): Promise<Row[]> {
  try {
    return (await within(limitMs, client.query<Row>(text))).rows;
  } catch (error) {
    if (!(error instanceof TimedOut)) throw error;
    client.connection.stream.destroy();
    throw new NoFreeConnection();
  }
}

export interface OwnConnection {
  client: pg.Client;
  /** A pooler greets a client with a process id of its own making. */
  isPooled: boolean;
}

/** Outside any pool. The caller ends its client. */
export async function openConnection(url: string, limitMs?: number): Promise<OwnConnection> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: CONNECT_LIMIT_MS });
  client.on("error", () => {});
  try {
    await client.connect();
    const [row] = await firstStatement<{ pid: number }>(client, "select pg_backend_pid() as pid", limitMs);
    return { client, isPooled: row?.pid !== Reflect.get(client, "processID") };
  } catch (error) {
    await client.end();
    throw error;
  }
}
