import { pipeline } from "node:stream/promises";
import type pg from "pg";
import copyStreams from "pg-copy-streams";
import type { Sql } from "./database.ts";

// For more rows than fit in memory. All of these need a connection from `withClient`.

export type Connection = pg.Client;

/** A module's rows for `deskhand export`. The query may give more columns than are written. */
export interface Export {
  columns: string[];
  query: string;
}

const FETCH_ROWS = 1000;

/** The rows of a query as they stood at one moment, a batch at a time. */
export async function* batchesOf<Row extends pg.QueryResultRow>(
  sql: Sql,
  query: string,
): AsyncGenerator<Row[]> {
  await sql.query(`begin read only; declare batches no scroll cursor for ${query}`);
  for (;;) {
    const { rows } = await sql.query<Row>(`fetch ${FETCH_ROWS} from batches`);
    if (rows.length === 0) break;
    yield rows;
  }
  await sql.query("commit");
}

/** `target` is a table with its list of columns. The pieces are in COPY's text format, and may end in mid-row. */
export function copyOut(connection: Connection, target: string): AsyncIterable<string> {
  return connection.query(copyStreams.to(`copy ${target} to stdout`)).setEncoding("utf8");
}

/** Returns the number of rows. */
export async function copyIn(
  connection: Connection,
  target: string,
  pieces: AsyncIterable<string>,
): Promise<number> {
  const copy = connection.query(copyStreams.from(`copy ${target} from stdin`));
  await pipeline(async function* () {
    for await (const piece of pieces) yield Buffer.from(piece);
  }, copy);
  return copy.rowCount;
}
