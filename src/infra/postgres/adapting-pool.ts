import pg from "pg";
import { SECOND_MS } from "../time.ts";
import { isOutOfConnections } from "./failures.ts";

const SHRUNK_FOR_MS = 30 * SECOND_MS;

export interface AdaptingOptions extends pg.PoolConfig {
  /** With fewer connections than this, waiting for one of them would not help. */
  fewest?: number;
  onShortage(connections: number): void;
}

type Connected = (error: Error | undefined, client: pg.PoolClient | undefined, release: () => void) => void;

/**
 * When the server has no more connections to give, work waits for one that the pool already has, and does not fail.
 * The pool keeps to that size for a while.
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
    for (;;) {
      try {
        return await super.connect();
      } catch (error) {
        if (!isOutOfConnections(error) || this.established.size < this.fewest) throw error;
        this.shrink();
      }
    }
  }

  private shrink(): void {
    this.options.max = this.established.size;
    if (this.regrowth) return;
    this.onShortage(this.established.size);
    this.regrowth = setTimeout(() => {
      this.options.max = this.most;
      this.regrowth = undefined;
    }, SHRUNK_FOR_MS).unref();
  }
}
