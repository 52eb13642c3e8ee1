import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { errorText } from "../../domain/text.ts";
import type { Log } from "../log.ts";
import { backoffMs, repeat, SECOND_MS, TimedOut, within } from "../time.ts";
import { FEWEST_MAIN } from "./budget.ts";
import type { Database } from "./database.ts";

const PROBE_PAUSE_MS = 15 * SECOND_MS;
const PROBE_LIMIT_MS = 5 * SECOND_MS;
const STOP_LIMIT_MS = SECOND_MS;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2 * SECOND_MS;

export interface ListenerOptions {
  channels: string[];
  onNotice(channel: string, payload: string): void;
  /** At the start and after every gap, in which notices were lost. */
  onListening(): void;
  /** The connection is lost, and a new one could not be had at once. */
  onUnreachable(): void;
  /** Between two checks that the server still answers. */
  probePauseMs?: number | undefined;
  probeLimitMs?: number | undefined;
}

/**
 * Listens on one of the pool's connections, and on another when that is lost. It keeps the connection to itself if the
 * pool can spare one. Otherwise the pool goes on lending it, and notices arrive between its transactions.
 */
export class Listener {
  private readonly db: Database;
  private readonly log: Log;
  private readonly options: ListenerOptions;
  private readonly stopping = new AbortController();
  private running: Promise<void> = Promise.resolve();

  constructor(db: Database, log: Log, options: ListenerOptions) {
    this.db = db;
    this.log = log;
    this.options = options;
  }

  /** Resolves when it listens, or has failed to for the first time. */
  start(): Promise<void> {
    // A pool that closed its last idle connection would make a gap each time.
    this.db.options.min = 1;
    return new Promise((started) => {
      this.running = this.keepListening(started);
    });
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    // A connection that is still being made goes back to the pool when it comes.
    await within(STOP_LIMIT_MS, this.running).catch(() => {});
  }

  private async keepListening(onAttempt: () => void): Promise<void> {
    const { signal } = this.stopping;
    let failures = 0;
    while (!signal.aborted && !this.db.ending) {
      try {
        await this.listenUntilLost(() => {
          if (failures > 0) this.log.info("Open pages hear of changes again");
          failures = 0;
          this.options.onListening();
          onAttempt();
        });
      } catch (error) {
        if (++failures === 1) {
          this.log.warn({ error: errorText(error) }, "Open pages hear of no changes until Postgres is back");
          this.options.onUnreachable();
        }
        onAttempt();
      }
      const pauseMs = Math.min(backoffMs(failures, FIRST_RETRY_MS), LONGEST_RETRY_MS);
      await sleep(pauseMs, null, { signal }).catch(() => {});
    }
  }

  private async listenUntilLost(onListening: () => void): Promise<void> {
    const { db } = this;
    const { channels, onNotice, probePauseMs = PROBE_PAUSE_MS } = this.options;
    const client = await db.connect();
    let holder: "listener" | "pool" | "borrower" = "listener";

    const hear = ({ channel, payload = "" }: pg.Notification): void => onNotice(channel, payload);
    const lent = (one: pg.PoolClient): void => {
      if (one === client) holder = "borrower";
    };
    const returned = (_error: unknown, one: pg.PoolClient): void => {
      if (one === client) holder = "pool";
    };
    // A pool can also shrink later, when the server runs out of connections.
    const shareIfShort = (): void => {
      if (holder === "listener" && db.options.max <= FEWEST_MAIN) client.release();
    };
    const probing = repeat(
      probePauseMs,
      async () => {
        shareIfShort();
        // A borrower's slow statement would pass for a dead socket.
        if (holder !== "borrower") await this.ask(client, "select");
      },
      () => {},
    );
    let finish = (): void => {};
    const finished = new Promise<void>((resolve) => {
      finish = resolve;
    });
    client.on("notification", hear).once("end", finish);
    db.on("acquire", lent).on("release", returned);
    this.stopping.signal.addEventListener("abort", finish);

    try {
      if (this.stopping.signal.aborted) return;
      await this.ask(client, channels.map((channel) => `listen ${channel}`).join("; "));
      shareIfShort();
      onListening();
      await finished;
    } finally {
      void probing.stop();
      this.stopping.signal.removeEventListener("abort", finish);
      db.off("acquire", lent).off("release", returned);
      client.off("notification", hear).off("end", finish);
      if (holder === "listener") await this.giveBack(client);
    }
  }

  private async giveBack(client: pg.PoolClient): Promise<void> {
    try {
      await within(STOP_LIMIT_MS, client.query("unlisten *"));
      client.release();
    } catch {
      client.connection.stream.destroy();
      client.release(true);
    }
  }

  /** A socket can die with no word from the other end. It is closed if the server does not answer. */
  private async ask(client: pg.PoolClient, statement: string): Promise<void> {
    try {
      await within(this.options.probeLimitMs ?? PROBE_LIMIT_MS, client.query(statement));
    } catch (error) {
      if (error instanceof TimedOut) client.connection.stream.destroy();
      throw error;
    }
  }
}
