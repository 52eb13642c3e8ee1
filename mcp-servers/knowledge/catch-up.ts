import type { Database } from "../../src/infra/postgres/database.ts";
import type { Embedder } from "../../src/models/embedder.ts";
import { dimensionOf, embedPages } from "./embedding.ts";
import { pagesToEmbed, pageWithout, renewSources, saveVectors } from "./store.ts";

/**
 * Returns what gives vectors to the pages that were synced without this embedder, and says how many it did. Another
 * model's vectors are replaced only on its first run, so that two processes with different settings do not take turns for ever.
 */
export function pageEmbedding(db: Database, embedder: Embedder): () => Promise<number> {
  let caughtUpWith: string | null = null;
  // From the start, since the last process may have ended between a page and the renewal.
  let owesRenewal = true;
  return async () => {
    if (!embedder.isReady) return 0;
    const { name } = embedder;
    let count = 0;
    for (const key of await pagesToEmbed(db, caughtUpWith === name ? null : name)) {
      const page = await pageWithout(db, key, name);
      const vectors =
        page && (await embedPages(embedder, await dimensionOf(embedder), [page])).get(page.path);
      if (!page || !vectors) continue;
      owesRenewal = true;
      await saveVectors(db, page, vectors);
      count++;
    }
    if (owesRenewal) await renewSources(db);
    owesRenewal = false;
    caughtUpWith = name;
    return count;
  };
}
