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

/** A PDF of one page. */
export function pdfOf(drawing, filters = "") {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
    `<</Length ${drawing.length}/Filter[${filters}]>>\nstream\n${drawing.toString("latin1")}\nendstream`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
  ].map((body, index) => `${index + 1} 0 obj\n${body}\nendobj\n`);
  return Buffer.from(`%PDF-1.4\n${objects.join("")}trailer\n<</Root 1 0 R>>\n%%EOF`, "latin1");
}
