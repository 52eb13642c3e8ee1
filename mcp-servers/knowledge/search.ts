import type { Found, Passage, QuestionContext } from "../../src/domain/help.ts";
import type { Database } from "../../src/infra/postgres/database.ts";
import type { Embedder } from "../../src/models/embedder.ts";
import { dimensionOf, embedPages } from "./embedding.ts";
import type { IndexedPage } from "./page.ts";
import { HelpIndex } from "./ranking/help-index.ts";
import { loadPages, visibleVersion } from "./store.ts";

export interface HelpSearch {
  search(
    query: string,
    options: { includeInternal: boolean; limit: number } & QuestionContext,
  ): Promise<Found>;
}

export interface FolderSearch extends HelpSearch {
  without(paths: string[]): Promise<FolderSearch>;
}

interface StoredHelp extends HelpSearch {
  /** Empty when there is no such page. */
  read(path: string, includeInternal: boolean): Promise<Passage[]>;
}

interface Built {
  version: string;
  index: Promise<HelpIndex>;
}

/** Searches the synced pages, and notices a sync by any process before the next search. */
export function searchStored(db: Database, embedder: Embedder | null): StoredHelp {
  // Staff get an index of their own, so that internal pages cannot even change what a word weighs for others.
  const builtByAccess = new Map<boolean, Built>();

  function indexFor(includeInternal: boolean, ofPages: string): Promise<HelpIndex> {
    const model = embedder?.name ?? null;
    const version = `${ofPages} ${model}`;
    const current = builtByAccess.get(includeInternal);
    if (current?.version === version) return current.index;
    const index = loadPages(db, includeInternal, model).then(HelpIndex.build);
    builtByAccess.set(includeInternal, { version, index });
    index.catch(() => {
      if (builtByAccess.get(includeInternal)?.index === index) builtByAccess.delete(includeInternal);
    });
    return index;
  }

  async function visibleIndex(includeInternal: boolean): Promise<HelpIndex | null> {
    const { version, hasInternal } = await visibleVersion(db, includeInternal);
    if (version !== "") return indexFor(hasInternal, version);
    builtByAccess.delete(includeInternal);
    return null;
  }

  return {
    async search(query, { includeInternal, limit, ...context }) {
      const index = await visibleIndex(includeInternal);
      return index ? index.search(query, limit, embedder, context) : { passages: [], confident: false };
    },
    async read(path, includeInternal) {
      return (await visibleIndex(includeInternal))?.read(path) ?? [];
    },
  };
}

/** Searches a folder as it is now, with no database. Pages that cannot be read are left out. */
export async function searchFolder(
  dir: string,
  embedder: Embedder | null,
  onProgress?: (done: number, total: number) => void,
): Promise<FolderSearch> {
  // Loaded on demand, so that workers start without the parsers.
  const { readSource } = await import("./sources/read-source.ts");
  const { pages } = await readSource(dir);
  const vectors = embedder?.isReady
    ? await embedPages(embedder, await dimensionOf(embedder), pages, onProgress)
    : null;
  return searchAmong(
    pages.map((page) => ({ ...page, internal: false, vectors: vectors?.get(page.path) ?? null })),
    embedder,
  );
}

async function searchAmong(pages: IndexedPage[], embedder: Embedder | null): Promise<FolderSearch> {
  const index = await HelpIndex.build(pages);
  return {
    search: (query, { limit, ...context }) => index.search(query, limit, embedder, context),
    without: (paths) =>
      searchAmong(
        pages.filter(({ path }) => !paths.includes(path)),
        embedder,
      ),
  };
}
