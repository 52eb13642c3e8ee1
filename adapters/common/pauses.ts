import type { AdapterStore } from "../../src/domain/adapter.ts";

interface Pause {
  until: number;
  ms: number;
}

/** The waits that a platform has asked for with `Retry-After`. They are stored, so that all workers keep them. */
export class Pauses {
  private readonly store: AdapterStore;

  constructor(store: AdapterStore) {
    this.store = store;
  }

  /** `limit` names what the platform counts, such as a method. 0 when it may be called. */
  async remainingMs(limit: string): Promise<number> {
    const { until = 0, ms = 0 } = (await this.store.get<Pause>(`pause:${limit}`)) ?? {};
    // Another machine's clock may be ahead of ours.
    return Math.max(Math.min(until - Date.now(), ms), 0);
  }

  async begin(limit: string, ms: number): Promise<void> {
    await this.store.merge(`pause:${limit}`, { until: Date.now() + ms, ms } satisfies Pause);
  }
}
