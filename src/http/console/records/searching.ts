import type { Response } from "express";
import pLimit from "p-limit";
import { type Database, type Sql, transaction } from "../../../infra/postgres/database.ts";
import { Refusal } from "../../browser-rules.ts";

const QUERY_CANCELED = "57014";

// With too little memory an index scan keeps only pages, and every text on them is split into words again.
const SETTINGS = `set local work_mem = '32MB'; set local jit = off; set local max_parallel_workers_per_gather = 0;
  set local statement_timeout = '5s'`;

/** Every pause in someone's typing is a search, and the bot needs the same pool, which may have only two connections. */
const inTurn = pLimit(1);

export type Waiter = Pick<Response, "closed">;

/** Runs a search when those before it have ended. It stops at its next statement once nobody waits for it. */
export function searching<Result>(
  db: Database,
  waiter: Waiter,
  search: (sql: Sql) => Promise<Result>,
): Promise<Result> {
  function requireWaiter(): void {
    if (waiter.closed) throw new Refusal(409, "Nobody is waiting for it.");
  }

  return inTurn(() => {
    requireWaiter();
    return transaction(db, async (tx) => {
      await tx.query(SETTINGS);
      return search({
        async query(statement, values) {
          requireWaiter();
          return tx.query(statement, values);
        },
      });
    });
  }).catch((error) => {
    if (error.code === QUERY_CANCELED)
      throw new Refusal(409, "That took too long to find. Try again, or search for something more exact.");
    throw error;
  });
}
