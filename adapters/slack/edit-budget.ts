import pLimit from "p-limit";
import type { AdapterStore } from "../../src/domain/adapter.ts";
import { MINUTE_MS } from "../../src/infra/time.ts";

/** Slack allows about 50 rewrites a minute. The other half is kept for cards. */
const EDITS_A_MINUTE = 25;
const KEY = "stream-edits";

/** The rewrites that streams may make, counted for all workers. Two that ask at the same moment may be counted as one. */
export class EditBudget {
  private readonly store: AdapterStore;
  private readonly inTurn = pLimit(1);

  constructor(store: AdapterStore) {
    this.store = store;
  }

  /** Counts one rewrite, unless fewer than `needed` are left. */
  take(needed = 1): Promise<boolean> {
    return this.inTurn(async () => {
      const now = Date.now();
      const { times = [] } = (await this.store.get<{ times: number[] }>(KEY)) ?? {};
      const recent = times.filter((time) => Math.abs(now - time) < MINUTE_MS);
      if (recent.length + needed > EDITS_A_MINUTE) return false;
      // The store skips a write that adds nothing new, as a second one in the same millisecond would seem to.
      await this.store.merge(KEY, { times: [...recent, Math.max(now, ...recent.map((time) => time + 1))] });
      return true;
    });
  }
}
