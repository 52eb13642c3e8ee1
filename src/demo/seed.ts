import { listSources, removeSource } from "../../mcp-servers/knowledge/store.ts";
import { insertSampleCustomers } from "../customers/samples.ts";
import { hasCustomers } from "../customers/store.ts";
import { packagePath } from "../infra/package-path.ts";
import { type Database, lockKey, transaction } from "../infra/postgres/database.ts";
import type { Embedder } from "../models/embedder.ts";
import { insertSampleTickets, moveSamplesToToday } from "../tickets/samples.ts";
import { sampleCustomers, sampleTickets } from "./sample-data.ts";

const DEMO_PAGES = "the demo's help centre";

export async function seedDemo(db: Database): Promise<void> {
  await transaction(db, async (sql) => {
    await lockKey(sql, "demo data");
    if (await hasCustomers(sql)) return moveSamplesToToday(sql);
    const now = Date.now();
    await insertSampleCustomers(sql, sampleCustomers(now));
    await insertSampleTickets(sql, sampleTickets(now));
  });
  if ((await listSources(db)).length > 0) return;
  const { syncPages } = await import("../../mcp-servers/knowledge/sync.ts");
  await syncPages(db, packagePath("examples", "help-centre"), {
    name: DEMO_PAGES,
    internal: false,
    embedder: null,
  });
}

/** Puts a folder of help pages in place of the demo's. */
export async function replaceDemoPages(
  db: Database,
  folder: string,
  embedder: Embedder | null,
): Promise<void> {
  const { syncPages } = await import("../../mcp-servers/knowledge/sync.ts");
  await removeSource(db, DEMO_PAGES);
  await syncPages(db, folder, { internal: false, embedder });
}
