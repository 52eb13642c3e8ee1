import { LRUCache } from "lru-cache";
import type { Adapter } from "../../domain/adapter.ts";
import { SECOND_MS } from "../../infra/time.ts";

type Channels = { id: string; name: string }[];

/** Pages ask at every change and at every pause in a search, which a platform's rate limit would not bear. */
const lists = new LRUCache<Adapter, Channels>({
  max: 10,
  ttl: 30 * SECOND_MS,
  fetchMethod: async (adapter) => (await adapter.channels?.()) ?? [],
});

/** The channels that the bot is in. A failure is thrown and not kept, so the next call asks again. */
export function channelsOf(adapter: Adapter): Promise<Channels> {
  return lists.forceFetch(adapter);
}
