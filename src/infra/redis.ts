import { once } from "node:events";
import { Redis } from "ioredis";
import { SetupError } from "../domain/errors.ts";
import { errorText } from "../domain/text.ts";
import { isUntrustedCertificate } from "./certificates.ts";
import type { Log } from "./log.ts";
import { SECOND_MS, within } from "./time.ts";

const FIRST_TRY_LIMIT_MS = 2 * SECOND_MS;

const CLUSTER_MODE =
  "REDIS_URL leads to a Redis in cluster mode, which the queue cannot use. Use one with cluster mode off, " +
  "or unset REDIS_URL to queue on Postgres. No waiting work is lost by the change. See docs/hosting.md.";

async function warnOfEviction(redis: Redis, log: Log): Promise<void> {
  // Hosted servers often refuse to say.
  const memory = await redis.info("memory").catch(() => "");
  const policy = /maxmemory_policy:(\S+)/.exec(memory)?.[1] ?? "noeviction";
  if (policy !== "noeviction") {
    log.warn({ policy }, "Redis may evict jobs, which delays answers. Set maxmemory-policy to noeviction");
  }
}

/** The queue's connection to Redis, which tries again for as long as the server is away. */
export class RedisConnection {
  readonly client: Redis;
  private readonly prefix: string;
  private readonly firstTry: Promise<unknown>;
  private lastError: Error | null = null;

  constructor(url: string, prefix: string, log: Log) {
    this.prefix = prefix;
    this.client = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: () => SECOND_MS / 2 });
    this.firstTry = once(this.client, "ready").catch(() => {});
    this.client.on("error", (error) => {
      this.lastError = error;
    });
    this.client.on("ready", () => {
      this.lastError = null;
      void warnOfEviction(this.client, log);
    });
  }

  get isReady(): boolean {
    return this.client.status === "ready";
  }

  /** Throws why the queue cannot use it: a `SetupError` if waiting will not help. */
  async check(): Promise<void> {
    await this.firstTry;
    if (!this.isReady && this.lastError) throw this.explain(this.lastError);
    // By two keys that a cluster keeps apart, since a proxy in front of shards does not say that it is one.
    await this.client.exists(`${this.prefix}:turn:wait`, `${this.prefix}:turn:active`).catch((error) => {
      throw this.explain(error);
    });
  }

  /** A Redis that is only away does not stop a start: messages are stored, and wait for it. */
  async refuseIfUnfit(): Promise<void> {
    await within(FIRST_TRY_LIMIT_MS, this.check()).catch((error) => {
      if (error instanceof SetupError) throw error;
    });
  }

  private explain(error: Error & { code?: string }): Error {
    if (/^(?:CROSSSLOT|MOVED|CLUSTERDOWN)\b|in cluster mode/.test(error.message))
      return new SetupError(CLUSTER_MODE);
    if (!isUntrustedCertificate(error)) return error;
    return new SetupError(
      `Cannot connect to REDIS_URL: ${errorText(error)}. Start Deskhand with NODE_EXTRA_CA_CERTS=FILE, naming your provider's CA file. See docs/hosting.md.`,
    );
  }
}
