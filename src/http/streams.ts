import { isGuest } from "../../adapters/web/visitors.ts";
import { Refusal } from "./browser-rules.ts";

const LIMITS = { visitor: 10, address: 50, all: 1000 };

/** Counts the chat streams that this process has open. */
export class OpenStreams {
  private readonly counts = new Map<string, number>();

  /** Runs `stream`, or refuses it with the name of the limit that it would pass. */
  async admit(visitor: string, address: string, stream: () => Promise<void>): Promise<void> {
    const pools = [
      { key: visitor, most: LIMITS.visitor, whose: "one visitor", remedy: "Close another tab." },
      // Anyone can be a new guest.
      ...(isGuest(visitor)
        ? [
            {
              key: `at ${address}`,
              most: LIMITS.address,
              whose: "one network address",
              remedy: "Try again soon.",
            },
          ]
        : []),
      { key: "all", most: LIMITS.all, whose: "this server", remedy: "Try again soon." },
    ];
    const full = pools.find(({ key, most }) => (this.counts.get(key) ?? 0) >= most);
    if (full)
      throw new Refusal(429, `The limit is ${full.most} open chat streams for ${full.whose}. ${full.remedy}`);

    for (const { key } of pools) this.count(key, 1);
    try {
      await stream();
    } finally {
      for (const { key } of pools) this.count(key, -1);
    }
  }

  private count(key: string, change: number): void {
    const count = (this.counts.get(key) ?? 0) + change;
    if (count === 0) this.counts.delete(key);
    else this.counts.set(key, count);
  }
}
