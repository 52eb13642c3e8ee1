import { type BackendFactory, type ConnectionOptions, createPostgresBackend, Queue, Worker } from "bullmq";
import { errorText } from "../domain/text.ts";
import type { Log } from "./log.ts";
import { type Budget, FEWEST_FOR_QUEUE, shareConnections } from "./postgres/budget.ts";
import { createPool, databaseName } from "./postgres/database.ts";
import { cannotConnect, isOutOfConnections } from "./postgres/failures.ts";
import { RedisConnection } from "./redis.ts";
import { SECOND_MS, within } from "./time.ts";

/** Each has a queue and workers of its own. `turn` and `quick` carry a conversation's id, and `post` an outbox row's. */
export type JobKind = "turn" | "quick" | "post";

/** Never fails and never takes long: the sweeper makes up for a wake-up that was lost. */
export type Wake = (kind: JobKind, id: string) => Promise<void>;

const ADD_LIMIT_MS = 250;
/** Up to `jobsAtOnce` quick jobs may be presses that use the model. These further workers are then still free. */
const RESERVED_QUICK_WORKERS = 8;

interface Backend {
  connection: ConnectionOptions;
  factory: BackendFactory | undefined;
  /** Postgres keeps queues apart by database, Redis by prefix. */
  naming: { prefix?: string };
  /** Waits, where it must, for a new queue or worker to connect. Fails if it never could. */
  ready(client: Queue | Worker): Promise<unknown>;
  isConnected(): boolean;
  ping(): Promise<unknown>;
  close(): Promise<void>;
}

function postgresBackend(url: string, connections: number, log: Log): Backend {
  // Our own pool, because BullMQ's does not handle the errors of a client that is in use.
  const pool = createPool(url, log, { max: connections, fewest: FEWEST_FOR_QUEUE, searchPath: "bullmq" });
  return {
    // BullMQ's types tie the connection to the backend; past this point the code is the same for both.
    connection: pool as unknown as ConnectionOptions,
    factory: createPostgresBackend as unknown as BackendFactory,
    naming: {},
    // BullMQ never repeats a first connection that failed, so it is better not to start than to start deaf.
    ready: (client) =>
      client.waitUntilReady().catch((error) => {
        throw isOutOfConnections(error) ? cannotConnect("DATABASE_URL", error, "") : error;
      }),
    isConnected: () => true,
    ping: () => pool.query("select"),
    close: async () => (pool.ending ? undefined : pool.end()),
  };
}

function redisBackend(url: string, prefix: string, log: Log): Backend {
  const redis = new RedisConnection(url, prefix, log);
  let examined: Promise<void> | undefined;
  return {
    connection: redis.client,
    factory: undefined,
    naming: { prefix },
    ready() {
      examined ??= redis.refuseIfUnfit();
      return examined;
    },
    isConnected: () => redis.isReady,
    ping: () => redis.check(),
    close: async () => redis.client.disconnect(),
  };
}

export interface QueueSettings extends Budget {
  WORKER_CONCURRENCY: number;
}

/** Wakes workers. Postgres is the record of the work, so emptying this queue loses nothing. */
export class WakeQueue {
  private readonly backend: Backend;
  private readonly queues: Record<JobKind, Queue>;
  private readonly workers: Worker[] = [];
  private readonly runningJobs = new Set<Promise<void>>();
  private readonly log: Log;
  private readonly jobsAtOnce: number;
  private sendInProcess: ((id: string) => Promise<void>) | null = null;
  private sendsInProcess = 0;
  private lastWarningAt = 0;
  private isClosed = false;
  private hasConnected = false;

  constructor(databaseUrl: string, settings: QueueSettings, log: Log) {
    this.log = log;
    this.jobsAtOnce = settings.WORKER_CONCURRENCY;
    this.backend = settings.REDIS_URL
      ? redisBackend(settings.REDIS_URL, `deskhand-${databaseName(databaseUrl)}`, log)
      : postgresBackend(databaseUrl, shareConnections(settings).queue, log);
    const { connection, naming, factory } = this.backend;
    const open = (kind: JobKind): Queue =>
      new Queue(kind, { connection, ...naming }, factory as undefined).on("error", this.warnThrottled);
    this.queues = { turn: open("turn"), quick: open("quick"), post: open("post") };
  }

  /** If it fails, nothing is left open. */
  async connect(): Promise<void> {
    try {
      await Promise.all(Object.values(this.queues).map(this.backend.ready));
      this.hasConnected = true;
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  readonly wake: Wake = async (kind, id) => {
    // A worker with room posts for itself: a job would cost more than the post.
    if (kind === "post" && this.sendInProcess && this.sendsInProcess < this.jobsAtOnce) {
      this.sendsInProcess++;
      void this.sendInProcess(id).then(() => this.sendsInProcess--);
      return;
    }
    // On Redis, add() waits through an outage, and the waiting calls would pile up.
    if (this.isClosed || !this.backend.isConnected()) return;
    const options = {
      // Without keepLastIfActive, a message that arrives as its conversation's job ends is stranded.
      deduplication: { id: `${kind}-${id}`, keepLastIfActive: true },
      removeOnComplete: true,
      removeOnFail: true,
    };
    await within(ADD_LIMIT_MS, this.queues[kind].add(kind, { id }, options)).catch(this.warnThrottled);
  };

  async work(kind: JobKind, handle: (id: string) => Promise<void>): Promise<void> {
    const { connection, naming, factory } = this.backend;
    const run = async (id: string): Promise<void> => {
      const job = handle(id).catch((error) =>
        this.log.error({ kind, id, error: errorText(error) }, "A job failed"),
      );
      this.runningJobs.add(job);
      await job;
      this.runningJobs.delete(job);
    };
    if (kind === "post") this.sendInProcess = run;
    const options = {
      connection,
      ...naming,
      concurrency: this.jobsAtOnce + (kind === "quick" ? RESERVED_QUICK_WORKERS : 0),
      // A killed worker's job has moved on by the time that its lease ends, however often that happens.
      lockDuration: 6 * SECOND_MS,
      stalledInterval: 2 * SECOND_MS,
      maxStalledCount: 10,
      runRetryDelay: SECOND_MS,
    };
    const worker = new Worker(kind, ({ data }) => run(data.id), options, factory as undefined).on(
      "error",
      this.warnThrottled,
    );
    this.workers.push(worker);
    await this.backend.ready(worker);
  }

  /** Why the queue cannot be used right now, or null. */
  problem(): Promise<string | null> {
    return within(SECOND_MS, this.backend.ping()).then(() => null, errorText);
  }

  /** Finishes the running jobs, also when the backend is down and BullMQ's own close would wait for it. */
  async close(): Promise<void> {
    this.sendInProcess = null;
    const closing = Promise.all(this.workers.map((worker) => worker.close())).catch(this.warnThrottled);
    while (this.runningJobs.size > 0) await Promise.all(this.runningJobs);
    this.isClosed = true;
    const queuesClosed = closing.then(() =>
      Promise.all(Object.values(this.queues).map((queue) => queue.close())),
    );
    await within(2 * SECOND_MS, queuesClosed).catch(this.warnThrottled);
    await within(SECOND_MS, this.backend.close()).catch(this.warnThrottled);
  }

  /** An outage raises the same error many times a second. A failure to connect is for `connect` to report. */
  private readonly warnThrottled = (error: unknown): void => {
    if (!this.hasConnected || Date.now() - this.lastWarningAt < 10 * SECOND_MS) return;
    this.lastWarningAt = Date.now();
    this.log.warn({ error: errorText(error) }, "The queue is not answering; work waits in Postgres");
  };
}
