import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { searchStored } from "../../../mcp-servers/knowledge/search.ts";
import { syncPages } from "../../../mcp-servers/knowledge/sync.ts";
import { scratchFolder, testDatabase } from "../../support/servers.ts";

export function folderOf(files, folder = scratchFolder()) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** An empty index. Its searcher shares nothing with a sync but the database, like another process. */
export async function knowledge(embedder = null) {
  const { db, rows } = await testDatabase();
  await rows("delete from help_sources");
  const help = searchStored(db, embedder);
  return {
    db,
    rows,
    sync: (source, options = {}) => syncPages(db, source, { internal: false, embedder, ...options }),
    ask: (query, includeInternal = false) => help.search(query, { includeInternal, limit: 3 }),
  };
}
