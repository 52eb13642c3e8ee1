import type { Database } from "../../src/infra/postgres/database.ts";
import type { Embedder } from "../../src/models/embedder.ts";
import { dimensionOf, embedPages } from "./embedding.ts";
import { pageToEmbed, renewSources, saveVectors } from "./store.ts";

/**
 * Returns what gives vectors to the pages that were synced without this embedder, and says how many it did. Another
 * model's vectors are replaced only on its first run, so that two processes with different settings do not fight.
 */
export function pageEmbedding(db: Database, embedder: Embedder): () => Promise<number> {
  let caughtUpWith: string | null = null;
  return async () => {
    if (!embedder.isReady) return 0;
    const { name } = embedder;
    const wanted = caughtUpWith === name ? null : name;
    let count = 0;
    for (let page = await pageToEmbed(db, wanted); page; page = await pageToEmbed(db, wanted)) {
      const vectors = (await embedPages(embedder, await dimensionOf(embedder), [page])).get(page.path);
      if (vectors) await saveVectors(db, page, vectors);
      count++;
    }
    // Also on a first run with nothing to do, since a process may have ended between its last page and this step.
    if (count > 0 || caughtUpWith !== name) await renewSources(db);
    caughtUpWith = name;
    return count;
  };
}
