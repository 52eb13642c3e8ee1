import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { backoffMs, SECOND_MS } from "../time.ts";
import { CONNECT_LIMIT_MS } from "./connection.ts";
import { isOutOfConnections } from "./failures.ts";

const SHRUNK_FOR_MS = 30 * SECOND_MS;
const FIRST_PAUSE_MS = 50;

/** The driver's words when all of a pool's connections stayed busy. They read as if the server were away. */
const POOL_TIMEOUT = "timeout exceeded when trying to connect";
const NONE_FREE =
  "No database connection came free in time. Look for slow statements, or allow more connections with DATABASE_CONNECTIONS and at the server";

export interface AdaptingOptions extends pg.PoolConfig {
  /** The pool never settles for fewer connections than this, and keeps asking the server for them. */
  fewest?: number;
  onShortage(connections: number): void;
}

type Connected = (error: Error | undefined, client: pg.PoolClient | undefined, release: () => void) => void;

/**
 * When the server has no more connections to give, work waits for one that the pool already has. It fails only
 * if none comes free in time. The pool keeps to that size for a while.
 */
export class AdaptingPool extends pg.Pool {
  private readonly established = new Set<pg.ClientBase>();
  private readonly fewest: number;
  private readonly most: number;
  private readonly onShortage: AdaptingOptions["onShortage"];
  private regrowth: NodeJS.Timeout | undefined;

  constructor({ fewest = 1, onShortage, ...options }: AdaptingOptions) {
    super(options);
    this.fewest = fewest;
    this.onShortage = onShortage;
    this.most = this.options.max;
    this.on("connect", (client) => this.established.add(client));
    this.on("remove", (client) => this.established.delete(client));
  }

  override connect(): Promise<pg.PoolClient>;
  override connect(callback: Connected): void;
  override connect(callback?: Connected): Promise<pg.PoolClient> | undefined {
    const connecting = this.connectOrWait();
    if (!callback) return connecting;
    // The pool's own `query` calls it so.
    connecting.then(
      (client) => callback(undefined, client, client.release),
      (error) => callback(error, undefined, () => {}),
    );
    return undefined;
  }

  private async connectOrWait(): Promise<pg.PoolClient> {
    let firstRefusal: number | undefined;
    for (let attempt = 1; ; attempt++) {
      try {
        return await super.connect();
      } catch (error) {
        if ((error as Error).message === POOL_TIMEOUT) throw new Error(NONE_FREE, { cause: error });
        if (!isOutOfConnections(error) || this.established.size === 0) throw error;
        this.shrink();
        if (this.established.size >= this.options.max) continue;
        // The pool will ask the server again, so this must pause, and have an end.
        firstRefusal ??= performance.now();
        const leftMs = firstRefusal + CONNECT_LIMIT_MS - performance.now();
        if (leftMs <= 0) throw error;
        await sleep(Math.min(backoffMs(attempt, FIRST_PAUSE_MS), leftMs));
      }
    }
  }

  private shrink(): void {
    this.options.max = Math.min(Math.max(this.established.size, this.fewest), this.most);
    if (this.regrowth) return;
    this.onShortage(this.established.size);
    this.regrowth = setTimeout(() => {
      this.options.max = this.most;
      this.regrowth = undefined;
    }, SHRUNK_FOR_MS).unref();
  }
}
