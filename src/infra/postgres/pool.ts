import { setImmediate as nextRound } from "node:timers/promises";
import pg from "pg";
import { type AdaptingOptions, AdaptingPool } from "./adapting-pool.ts";

// A round trip to Postgres costs more than most of our statements do, and planning one more than running it.

const MOST_PREPARED = 500;

const statementNames = new Map<string, string>();

/** The name to prepare a statement under, or undefined to leave it unprepared. */
function nameOf(text: string): string | undefined {
  const known = statementNames.get(text);
  if (known) return known;
  // A prepared `select *` would fail once a newer process had added a column.
  if (statementNames.size >= MOST_PREPARED || /(?:select|returning) \*/.test(text)) return undefined;
  const name = `s${statementNames.size}`;
  statementNames.set(text, name);
  return name;
}

/** Prepares each statement that is given as text with values, and sends those of one tick in one packet. */
class PipeliningClient extends pg.Client {
  override query(statement: unknown, ...rest: unknown[]): never {
    const prepares = typeof statement === "string" && Array.isArray(rest[0]);
    const named = prepares ? { text: statement, name: nameOf(statement) } : statement;
    const { stream } = this.connection;
    stream.cork();
    process.nextTick(() => stream.uncork());
    return Reflect.apply(super.query, this, [named, ...rest]) as never;
  }
}

const IS_SELECT = /^\s*select\b/i;
const LOCKS_ROWS = /\bfor\s+(?:update|no\s+key\s+update|share|key\s+share)\b/i;
const WAITS_OR_CHANGES_SESSION = /\b(?:pg_(?:try_)?advisory|pg_sleep|set_config)/i;

/**
 * The rule for sharing. Statements on one connection run in turn, so one that shares it must not be able to wait:
 * it is a `select` that takes no lock. A `with` may hide a write, and does not share.
 *
 * Only a statement that is given as text with values is considered. Give a read that may be slow as `{text, values}`,
 * and it gets a connection to itself.
 */
export function mayShareConnection(text: string): boolean {
  return IS_SELECT.test(text) && !LOCKS_ROWS.test(text) && !WAITS_OR_CHANGES_SESSION.test(text);
}

/** The reads of one round of the event loop. */
interface Batch {
  client: Promise<pg.PoolClient>;
  reads: Promise<unknown>[];
}

/** Sends a batch of reads over one connection, in one round trip. Each succeeds or fails by itself. */
export class SharingPool extends AdaptingPool {
  private openBatch: Batch | null = null;

  constructor(options: AdaptingOptions) {
    super({ Client: PipeliningClient, pipeline: true, ...options });
  }

  override query(statement: unknown, ...rest: unknown[]): never {
    const [values] = rest;
    if (typeof statement !== "string" || !Array.isArray(values) || !mayShareConnection(statement))
      return Reflect.apply(super.query, this, [statement, ...rest]) as never;
    this.openBatch ??= this.startBatch();
    const read = this.openBatch.client.then((client) => client.query(statement, values));
    this.openBatch.reads.push(read);
    return read as never;
  }

  private startBatch(): Batch {
    const reads: Promise<unknown>[] = [];
    return { client: this.connectFor(reads), reads };
  }

  /** The batch takes more reads until it has its connection, which goes back once they have all ended. */
  private async connectFor(reads: Promise<unknown>[]): Promise<pg.PoolClient> {
    await nextRound();
    try {
      const client = await this.connect();
      void Promise.allSettled(reads).then(() => client.release());
      return client;
    } finally {
      this.openBatch = null;
    }
  }
}
