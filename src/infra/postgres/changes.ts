import { z } from "zod";
import type { ChangeListener, Changes, Signal, Subject, Unsubscribe } from "../../domain/changes.ts";
import { errorText } from "../../domain/text.ts";
import type { Log } from "../log.ts";
import type { Database, Sql } from "./database.ts";
import { Listener, type ListenerOptions } from "./listener.ts";

/** The migrations' `notify_change` sends on it. */
const CHANGES = "deskhand_changes";
const SIGNALS = "deskhand_signals";
/** Postgres refuses a longer notice, and fails its transaction. */
const MOST_BYTES = 7999;

const noticeSchema = z.object({ subject: z.string(), ids: z.array(z.string()).nullable() });

const signalSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("answering"),
    ticketId: z.int(),
    person: z.object({ id: z.string(), name: z.string() }),
    isAnswering: z.boolean(),
  }),
  z.object({ type: z.literal("told"), ticketId: z.int(), to: z.string(), text: z.string() }),
]);

/** To every web process. In a transaction, it is sent only if that commits. */
export async function sendSignal(sql: Sql, signal: Signal): Promise<void> {
  const payload = JSON.stringify(signal);
  if (Buffer.byteLength(payload) > MOST_BYTES) return;
  await sql.query({ text: "select pg_notify($1, $2)", values: [SIGNALS, payload] });
}

interface Subscription {
  subject: string;
  ids: string[] | null;
  listener: ChangeListener;
}

/** Hands the notices of the database's triggers to subscribers. One serves a whole process. */
export class PostgresChanges implements Changes {
  isConnected = false;
  private readonly log: Log;
  private readonly listener: Listener;
  private readonly subscriptions = new Set<Subscription>();
  private readonly signalListeners = new Set<(signal: Signal) => void>();
  private readonly connectionListeners = new Set<(isConnected: boolean) => void>();

  static async open(
    db: Database,
    log: Log,
    probes: Pick<ListenerOptions, "probePauseMs" | "probeLimitMs"> = {},
  ): Promise<PostgresChanges> {
    const changes = new PostgresChanges(db, log, probes);
    await changes.listener.start();
    return changes;
  }

  private constructor(db: Database, log: Log, probes: Partial<ListenerOptions>) {
    this.log = log;
    this.listener = new Listener(db, log, {
      ...probes,
      channels: [CHANGES, SIGNALS],
      onNotice: (channel, payload) => this.guarded(() => this.hear(channel, JSON.parse(payload))),
      onListening: () => {
        this.setConnected(true);
        for (const { listener } of this.subscriptions) this.guarded(() => listener(null));
      },
      onUnreachable: () => this.setConnected(false),
    });
  }

  subscribe(subject: Subject, ids: string[] | null, listener: ChangeListener): Unsubscribe {
    const subscription = { subject, ids, listener };
    this.subscriptions.add(subscription);
    return () => this.subscriptions.delete(subscription);
  }

  onSignal(listener: (signal: Signal) => void): Unsubscribe {
    this.signalListeners.add(listener);
    return () => this.signalListeners.delete(listener);
  }

  onConnection(listener: (isConnected: boolean) => void): Unsubscribe {
    this.connectionListeners.add(listener);
    return () => this.connectionListeners.delete(listener);
  }

  close(): Promise<void> {
    return this.listener.stop();
  }

  /** For a change that only this process can see, such as one of its health. */
  tell(subject: Subject): void {
    this.passOn({ subject, ids: null });
  }

  private hear(channel: string, payload: unknown): void {
    if (channel === CHANGES) this.passOn(noticeSchema.parse(payload));
    else for (const listener of this.signalListeners) listener(signalSchema.parse(payload));
  }

  private passOn({ subject, ids }: z.infer<typeof noticeSchema>): void {
    for (const { subject: wanted, ids: only, listener } of this.subscriptions) {
      if (wanted !== subject || only?.length === 0) continue;
      const matching = ids && only ? ids.filter((id) => only.includes(id)) : ids;
      if (matching?.length !== 0) this.guarded(() => listener(matching));
    }
  }

  private setConnected(isConnected: boolean): void {
    this.isConnected = isConnected;
    for (const listener of this.connectionListeners) this.guarded(() => listener(isConnected));
  }

  /** It runs in the driver's socket handler, where an error would end the process. */
  private guarded(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.log.warn({ error: errorText(error) }, "A change could not be passed on");
    }
  }
}
