import pg from "pg";

// A round trip to Postgres costs more than most of our statements do, and planning one more than running it.

const MOST_PREPARED = 500;

const statementNames = new Map<string, string>();

function nameOf(text: string): string | undefined {
  const known = statementNames.get(text);
  // A prepared `select *` would fail once a newer process had added a column.
  if (known || statementNames.size >= MOST_PREPARED || /(?:select|returning) \*/.test(text)) return known;
  return statementNames.set(text, `s${statementNames.size}`).get(text);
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

/** It takes no lock, and so cannot hold up those behind it on a connection. */
function isPlainRead(text: string): boolean {
  return text.startsWith("select") && !/\bfor (?:no key )?update\b|pg_advisory/.test(text);
}

/** The plain reads of one round of the event loop share a connection, and so a round trip. */
export class SharingPool extends pg.Pool {
  private gathering: { client: Promise<pg.PoolClient>; reads: Promise<unknown>[] } | null = null;

  constructor(options: pg.PoolConfig) {
    super({ Client: PipeliningClient, pipeline: true, ...options });
  }

  override query(statement: unknown, ...rest: unknown[]): never {
    const [values] = rest;
    if (typeof statement !== "string" || !Array.isArray(values) || !isPlainRead(statement))
      return Reflect.apply(super.query, this, [statement, ...rest]) as never;
    this.gathering ??= this.gather();
    const read = this.gathering.client.then((client) => client.query(statement, values));
    this.gathering.reads.push(read);
    return read as never;
  }

  private gather(): NonNullable<SharingPool["gathering"]> {
    const reads: Promise<unknown>[] = [];
    const client = new Promise((resolve) => setImmediate(resolve)).then(async () => {
      const connected = await this.connect().finally(() => {
        this.gathering = null;
      });
      void Promise.allSettled(reads).then(() => connected.release());
      return connected;
    });
    return { client, reads };
  }
}
