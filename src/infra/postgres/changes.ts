import { z } from "zod";
import type { ChangeListener, Changes, Subject, Unsubscribe } from "../../domain/changes.ts";
import { errorText } from "../../domain/text.ts";
import type { Log } from "../log.ts";
import type { Database } from "./database.ts";
import { Listener, type ListenerOptions } from "./listener.ts";

/** The migrations' `notify_change` sends on it. */
const CHANNEL = "deskhand_changes";

const noticeSchema = z.object({ subject: z.string(), ids: z.array(z.string()).nullable() });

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
      channel: CHANNEL,
      onNotice: (payload) => this.guarded(() => this.hear(payload)),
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

  onConnection(listener: (isConnected: boolean) => void): Unsubscribe {
    this.connectionListeners.add(listener);
    return () => this.connectionListeners.delete(listener);
  }

  close(): Promise<void> {
    return this.listener.stop();
  }

  private hear(payload: string): void {
    const { subject, ids } = noticeSchema.parse(JSON.parse(payload));
    for (const { subject: wanted, ids: only, listener } of this.subscriptions) {
      if (wanted !== subject) continue;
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
