import { LRUCache } from "lru-cache";
import { ANSWERING_MS, type ConsoleEvent } from "../../../../adapters/web/console-events.ts";
import type { Changes, Signal, Topic } from "../../../domain/changes.ts";

const TOPICS: Topic[] = [
  "tickets",
  "conversations",
  "accounts",
  "decisions",
  "failures",
  "desk",
  "health",
  "incidents",
];
/** Changes are gathered for this long, and then sent as one event a topic. */
const GATHER_MS = 100;
const MOST_IDS = 50;
const MOST_ANSWERING = 500;

type Answering = Extract<Signal, { type: "answering" }>;

export interface Reader {
  personId: string;
  send(event: ConsoleEvent): void;
}

/** Turns what this process hears into the console's events. It runs no statement. */
export class ConsoleFeed {
  private readonly changes: Changes;
  private readonly readers = new Set<Reader>();
  /** Null stands for too many ids. */
  private readonly gathered = new Map<Topic, Set<string> | null>();
  private readonly answering = new LRUCache<string, Answering>({ max: MOST_ANSWERING, ttl: ANSWERING_MS });
  private hadGap = false;
  private sending: NodeJS.Timeout | undefined;

  constructor(changes: Changes) {
    this.changes = changes;
    for (const topic of TOPICS) changes.subscribe(topic, null, (ids) => this.gather(topic, ids));
    changes.onSignal((signal) => this.passOn(signal));
    changes.onConnection(() => {
      this.hadGap = true;
      this.sendSoon();
    });
  }

  /** It is first told how things stand. */
  add(reader: Reader): void {
    this.readers.add(reader);
    reader.send(this.connection());
    for (const one of this.answering.values()) if (one.person.id !== reader.personId) reader.send(one);
  }

  remove(reader: Reader): void {
    this.readers.delete(reader);
  }

  private connection(): ConsoleEvent {
    return { type: this.changes.isConnected ? "ready" : "interrupted" };
  }

  private gather(topic: Topic, ids: string[] | null): void {
    const earlier = this.gathered.get(topic);
    const all = ids && earlier !== null ? new Set([...(earlier ?? []), ...ids]) : null;
    this.gathered.set(topic, all && all.size <= MOST_IDS ? all : null);
    this.sendSoon();
  }

  private sendSoon(): void {
    this.sending ??= setTimeout(() => this.sendGathered(), GATHER_MS).unref();
  }

  private sendGathered(): void {
    const events: ConsoleEvent[] = this.hadGap ? [this.connection()] : [];
    // After `ready` a page loads everything again anyway.
    if (events[0]?.type !== "ready")
      for (const [topic, ids] of this.gathered) events.push({ type: "changed", topic, ids: ids && [...ids] });
    this.gathered.clear();
    this.hadGap = false;
    this.sending = undefined;
    for (const reader of this.readers) for (const event of events) reader.send(event);
  }

  private passOn(signal: Signal): void {
    if (signal.type === "told") {
      const { to, ...event } = signal;
      for (const reader of this.readers) if (reader.personId === to) reader.send(event);
      return;
    }
    const key = `${signal.ticketId} ${signal.person.id}`;
    if (signal.isAnswering) this.answering.set(key, signal);
    else this.answering.delete(key);
    for (const reader of this.readers) if (reader.personId !== signal.person.id) reader.send(signal);
  }
}
