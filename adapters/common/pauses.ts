import { LRUCache } from "lru-cache";
import type { AdapterStore } from "../../src/domain/adapter.ts";

interface Pause {
  until: number;
  ms: number;
}

/** The waits that a platform has asked for with `Retry-After`. They are stored, so that all workers keep them. */
export class Pauses {
  private readonly store: AdapterStore;
  /** When each pause ends by this process's steady clock, since another machine's clock may be ahead, or ours be set back. */
  private readonly seen = new LRUCache<string, { until: number; endsAt: number }>({ max: 1000 });

  constructor(store: AdapterStore) {
    this.store = store;
  }

  /** `limit` names what the platform counts, such as a method. 0 when it may be called. */
  async remainingMs(limit: string): Promise<number> {
    const known = this.knownMs(limit);
    if (known > 0) return known;
    const pause = await this.store.get<Pause>(`pause:${limit}`);
    if (pause && pause.until !== this.seen.get(limit)?.until) this.note(limit, pause);
    return this.knownMs(limit);
  }

  async begin(limit: string, ms: number): Promise<void> {
    const pause: Pause = { until: Date.now() + ms, ms };
    this.note(limit, pause);
    await this.store.merge(`pause:${limit}`, { ...pause, expiresAt: new Date(pause.until) });
  }

  private knownMs(limit: string): number {
    return Math.max(Math.floor((this.seen.get(limit)?.endsAt ?? 0) - performance.now()), 0);
  }

  private note(limit: string, { until, ms }: Pause): void {
    this.seen.set(limit, { until, endsAt: performance.now() + Math.min(until - Date.now(), ms) });
  }
}
